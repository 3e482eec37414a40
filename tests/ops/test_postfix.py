from contextlib import closing
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.test import Client
from django.utils import timezone

from evenhand.ops import doctor
from evenhand.settings import reading
from events.mail.dispatcher import BURST, MailDispatcher
from events.mail.messages import send_template
from events.mail.models import LONG_WAIT, OutgoingMail
from tests.factories import UserFactory
from tests.ops.postfix import PASSWORD, SENDER, USER, running_postfix

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    with running_postfix() as postfix:
        yield postfix


@pytest.fixture
def postfix(server, db, settings, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
    url = f"smtp+tls://{quote(USER, '')}:{quote(PASSWORD, '')}@127.0.0.1:{server.port}"
    for name, value in reading.mail_server(url).items():
        setattr(settings, name, value)
    settings.EMAIL_BACKEND = "events.mail.outbox.QueueBackend"
    settings.MAIL_CONFIGURED = settings.ACCOUNT_LOGIN_BY_CODE_ENABLED = True
    settings.DEFAULT_FROM_EMAIL = f"Häck Night <{SENDER}>"
    return server


def invite(*names):
    for name in names:
        send_template(f"{name}@example.org", "Grüße", "mail/verification.txt", url="für dich")


def diagnosis():
    return next(doctor.CHECKS["mail"]())


def test_a_batch_is_paced_on_one_connection_and_a_sign_in_code_overtakes_it(postfix):
    invite(*(f"judge{number}" for number in range(BURST + 5)))
    dispatcher = MailDispatcher(clock=lambda: second)

    def sent():
        dispatcher.work()
        messages = postfix.take()
        ports.update(message.client_port for message in messages)
        return sorted(message["To"].partition("@")[0] for message in messages)

    second, ports = 0, set()
    with closing(dispatcher.session):
        assert len(sent()) == BURST
        Client().post("/accounts/code/", {"email": UserFactory(email="ada@example.org").email})
        assert sent() == ["ada"]
        second = 2
        OutgoingMail.objects.update(due_at=timezone.now() - LONG_WAIT)
        assert sent() == ["judge20", "judge21"]
        assert not OutgoingMail.objects.filter(due_at__lt=timezone.now() - LONG_WAIT).exists()
        second = 60
        assert sent() == ["judge22", "judge23", "judge24"]
        assert (len(ports), dispatcher.session.backend.connection) == (1, None)


def test_an_unknown_recipient_is_dropped_and_the_rest_arrives_as_written(postfix):
    invite("nobody", "ada")
    MailDispatcher().work()
    [message] = postfix.take()
    assert (message["From"], message["Subject"]) == (f"Häck Night <{SENDER}>", "Grüße")
    assert "für dich" in message.get_content()
    assert "ESMTPSA" in message["Received"]  # With TLS and a password.
    assert not OutgoingMail.objects.exists()


@pytest.mark.parametrize(
    ("setting", "wrong", "told"),
    [
        ("DEFAULT_FROM_EMAIL", "other@hack.example", "553 5.7.1"),
        ("EMAIL_HOST_PASSWORD", "wrong", "535"),
        ("EMAIL_HOST_USER", "", "554 5.7.1"),
        ("EMAIL_USE_TLS", False, "AUTH extension not supported"),
    ],
)
def test_a_wrong_setting_is_found_by_the_doctor_and_loses_no_mail(
    postfix, settings, freeze, setting, wrong, told
):
    UserFactory(is_superuser=True, email="ada@example.org")
    right = getattr(settings, setting)
    setattr(settings, setting, wrong)
    invite("ada", "judge1")
    MailDispatcher().work()
    found = diagnosis()
    assert (found.level, told in found.text, postfix.take()) == ("fault", True, []), found

    setattr(settings, setting, right)
    assert (diagnosis().level, postfix.take()) == ("ok", [])
    freeze(timezone.now() + timedelta(seconds=31))
    MailDispatcher().work()
    assert [message["From"] for message in postfix.take()] == [f"Häck Night <{SENDER}>"] * 2


def test_a_certificate_that_is_not_trusted_gets_no_password_and_no_mail(postfix, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    invite("ada")
    MailDispatcher().work()
    assert (postfix.take(), OutgoingMail.objects.count()) == ([], 1)
    assert "CERTIFICATE_VERIFY_FAILED" in diagnosis().text


def test_a_connection_that_the_server_has_ended_is_replaced(postfix):
    dispatcher = MailDispatcher()
    dispatcher.session.open().docmd("QUIT")
    invite("ada")
    dispatcher.work()
    assert len(postfix.take()) == 1
