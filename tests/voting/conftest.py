import pytest


@pytest.fixture
def mailing(settings):
    settings.MAIL_CONFIGURED = True
