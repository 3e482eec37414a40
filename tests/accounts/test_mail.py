import json
import os
import socket
import subprocess
import sys
from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from events.invitations import invitation_url
from events.mail.messages import send_invitation
from events.mail.models import OutgoingMail
from events.mail.outbox import deliver
from tests.accounts.helpers import link_in, tables_holding
from tests.factories import UserFactory


def send(*recipients):
    return send_mail("Grüße", "The word is swordfish.", None, recipients)


def test_mail_waits_for_its_job_and_leaves_nothing_behind(post):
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


def test_a_job_that_runs_again_sends_nothing_more(post):
    send("ada@example.org")
    mail_id = OutgoingMail.objects.get().pk
    deliver.call(mail_id)
    assert len(post.collect()) == 1


def test_one_recipients_trouble_neither_delays_nor_repeats_the_others(post, freeze):
    post.server.answers = {"busy@example.org": "451 later", "gone@example.org": "550 unknown"}
    send("ada@example.org", "busy@example.org", "gone@example.org")
    assert [message.recipient for message in post.collect()] == ["ada@example.org"]
    post.server.answers = {}
    assert post.collect() == []
    freeze(timezone.now() + timedelta(seconds=31))
    assert [message.recipient for message in post.collect()] == ["busy@example.org"]
    assert not OutgoingMail.objects.exists()


def test_a_server_that_is_down_is_tried_ever_less_often_and_then_given_up(post, settings, freeze):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = not_listening.getsockname()[1]
        freeze(now := timezone.now())
        send("ada@example.org")
        waits = []
        while not post.collect() and (job := DBTaskResult.objects.filter(status="READY").first()):
            waits.append((job.run_after - now).total_seconds())
            freeze(now := job.run_after)
    assert waits == [30, 120, 600, 3600, 21600]
    assert tables_holding("swordfish") | tables_holding("ada@") == set()


def test_without_a_server_nothing_is_queued(waiting):
    assert (send("ada@example.org"), send_invitation(waiting)) == (0, False)
    assert not DBTaskResult.objects.exists()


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
