import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from events.invitations import invitation_url
from events.mail import smtp
from events.mail.dispatcher import LEASE, MailDispatcher
from events.mail.messages import send_invitation
from events.mail.models import OutgoingMail
from tests.accounts.helpers import link_in, tables_holding
from tests.factories import UserFactory


def send(*recipients):
    return send_mail("Grüße", "The word is swordfish.", None, recipients)


def test_mail_waits_for_the_worker_and_leaves_nothing_behind(post):
    assert send("Ada <ada@example.org>") == 1
    assert post.server.received.empty()
    assert tables_holding("swordfish") == {"events_outgoingmail"}
    [message] = post.collect()
    assert (message.recipient, message["Subject"]) == ("ada@example.org", "Grüße")
    assert message.get_content().strip() == "The word is swordfish."
    assert tables_holding("swordfish") | tables_holding("ada@") == set()


def test_mail_is_undone_with_the_transaction_that_queued_it(post):
    with transaction.atomic():
        send("ada@example.org")
        transaction.set_rollback(True)
    assert (post.collect(), OutgoingMail.objects.count()) == ([], 0)


def test_a_message_is_left_to_its_worker_until_that_has_been_silent_too_long(
    post, monkeypatch, freeze
):
    send("ada@example.org")
    with monkeypatch.context() as patch, closing((killed := MailDispatcher()).session):
        patch.setattr(smtp, "send", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            killed.work()
    assert post.collect() == []
    freeze(timezone.now() + LEASE)
    assert len(post.collect()) == 1


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("550 5.1.1 <ada@example.org>: Recipient address rejected: User unknown", False),
        ("550 5.2.1 The email account that you tried to reach is disabled", False),
        ("501 5.1.3 Bad recipient address syntax", False),
        ("550 Unrouteable address", False),
        ("550 No such user here", False),
        ("553 5.7.1 <me@example.org>: Sender address rejected: not owned by user", True),
        ("550 5.1.0 <me@example.org>: Sender address rejected: User unknown", True),
        ("553 5.1.8 <me@example.org>: Sender address rejected: Domain not found", True),
        ("554 5.7.1 <ada@example.org>: Recipient address rejected: Access denied", True),
        ("550 5.4.5 Daily user sending limit exceeded", True),
        ("550 Sender verify failed: unknown user", True),
        ("550 relay not permitted", True),
        ("530 5.7.0 Must issue a STARTTLS command first", True),
        ("452 4.2.2 Mailbox full", True),
    ],
)
def test_only_a_refusal_of_the_recipient_drops_a_message(post, answer, kept):
    post.server.answers = {"ada@example.org": answer}
    send("ada@example.org")
    assert (post.collect(), OutgoingMail.objects.exists()) == ([], kept)


def test_an_address_that_smtp_cannot_carry_holds_up_no_other(post):
    for recipient in ("a@" + "x" * 70 + "é.example", "ada@example.org"):
        OutgoingMail.objects.create(recipient=recipient, content=b"From: me\r\n\r\nHello")
    assert [message.recipient for message in post.collect()] == ["ada@example.org"]
    assert not OutgoingMail.objects.exists()


@pytest.mark.parametrize(("answer", "tries"), [("452 4.2.2 Full", 11), ("451 4.3.0 Busy", 30)])
def test_only_a_recipient_who_is_always_put_off_is_given_up(post, freeze, answer, tries):
    post.server.answers = {"ada@example.org": answer}
    send("ada@example.org")
    freeze(now := timezone.now())
    waits = []
    while len(waits) < 30 and (mail := OutgoingMail.objects.first()):
        waits.append(round((mail.due_at - now).total_seconds()))
        freeze(now := mail.due_at)
        post.collect()
    assert waits == [0, 30, 120, 600, *[3600] * (tries - 4)]


def test_one_recipients_trouble_neither_delays_nor_repeats_the_others(post, freeze):
    post.server.answers = {"busy@example.org": "451 later", "gone@example.org": "550 unknown"}
    send("ada@example.org", "busy@example.org", "gone@example.org")
    assert [message.recipient for message in post.collect()] == ["ada@example.org"]
    post.server.answers = {}
    assert post.collect() == []
    freeze(timezone.now() + timedelta(seconds=31))
    assert [message.recipient for message in post.collect()] == ["busy@example.org"]
    assert not OutgoingMail.objects.exists()


def test_a_server_that_is_down_is_tried_ever_less_often_and_nothing_is_lost(post, settings, caplog):
    send("ada@example.org", "ben@example.org")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = not_listening.getsockname()[1]
        dispatcher = MailDispatcher(clock=lambda: second)
        for second in range(300):  # noqa: B007
            dispatcher.work()
    assert [record.args[0] for record in caplog.records] == [1, 2, 4, 8, 16, 32, 64, 120, 120]
    settings.EMAIL_PORT = post.server.port
    assert len(post.collect()) == 2


def test_without_a_server_nothing_is_queued(waiting):
    assert (send("ada@example.org"), send_invitation(waiting)) == (0, False)
    assert not OutgoingMail.objects.exists()


def test_an_invitation_carries_its_link_and_the_events_name_as_typed(post, world, waiting):
    world.change_event(name="R&D\nBcc: eve@example.org")
    assert send_invitation(waiting)
    [message] = post.collect()
    assert (message.recipient, link_in(message)) == (waiting.email, invitation_url(waiting))
    assert message["Subject"] == "Your invitation to R&D Bcc: eve@example.org"
    assert "invited to R&D" in message.get_content()


def test_claimed_places_demo_events_and_demo_accounts_get_no_mail(post, world, waiting):
    assert not send_invitation(world.judge)
    world.change_event(is_demo=True)
    assert not send_invitation(waiting)
    assert send(UserFactory(is_demo=True).email) == 0
    assert post.collect() == []


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp+tls://me%40x.example:p%2Fw@mx.example:587", [True, "me@x.example", "p/w", True]),
        ("", [False, None, None, None]),
        ("mx.example", None),
    ],
)
def test_email_url_sets_up_smtp_or_stops_the_start(url, expected):
    names = ["MAIL_CONFIGURED", "EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_USE_TLS"]
    code = f"import json, evenhand.settings as s; print(json.dumps([*map(vars(s).get, {names})]))"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"EMAIL_URL": url}, capture_output=True
    )
    assert json.loads(done.stdout or "null") == expected
    assert (b"EMAIL_URL should look like" in done.stderr) == (expected is None)
