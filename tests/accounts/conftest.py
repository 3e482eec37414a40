import pytest
from django.utils import timezone

from events.models import Role
from tests.accounts.helpers import Post
from tests.accounts.smtp import smtp_server
from tests.factories import PASSWORD, UserFactory


@pytest.fixture(autouse=True)
def real_mail_backend(settings):
    """pytest-django puts Django's in-memory backend in its place."""
    settings.EMAIL_BACKEND = "events.mail.outbox.QueueBackend"


@pytest.fixture
def post(db, settings):
    with smtp_server() as server:
        settings.MAIL_CONFIGURED = settings.ACCOUNT_LOGIN_BY_CODE_ENABLED = True
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.BASE_URL = "https://portal.example"
        yield Post(server)


@pytest.fixture
def waiting(world):
    """A judge's place that nobody has claimed."""
    return world.person("waiting", Role.JUDGE, user=None, tracks=[world.land])


@pytest.fixture
def sam(db):
    return UserFactory(password=PASSWORD, verified_at=timezone.now())


@pytest.fixture
def still_clock(monkeypatch):
    """Keeps a test within one window of a rate limit."""
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
