import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from audit import triggers
from events.cache import clear_caches
from tests.world import World

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def forget_pages():
    """A rolled-back test hands its keys on to the next one."""
    clear_caches()


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def committed(transactional_db):
    """For tests with several connections, whose writes really commit."""
    triggers.install(connection)
    yield
    # Emptying the tables afterwards is just what the triggers forbid.
    triggers.remove(connection)


@pytest.fixture
def freeze(monkeypatch):
    return lambda moment: monkeypatch.setattr("django.utils.timezone.now", lambda: moment)
