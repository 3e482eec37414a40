from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from events.services.catalogue import TRACKS
from events.webhooks import dispatcher
from events.webhooks.dispatcher import WebhookDispatcher
from events.webhooks.models import Delivery
from events.webhooks.services import add_webhook
from tests.concurrency import at_once
from tests.world import API, FULL_MARKS, ROUND, Api, World, refusal


def work():
    WebhookDispatcher().work(seconds=60)


def add_track(world, name="Air"):
    return TRACKS.add(world.access(world.organizer), values={"name": name})


def address(webhook):
    return f"{API}/webhooks/{webhook.external_id}"


def test_a_change_arrives_once_and_verifies_with_the_secret(world, receiver):
    add_track(world, "Before")
    secret = Api(world.organizer).post(f"{API}/webhooks", {"url": receiver.url}).json()["secret"]
    track = add_track(world)
    work()
    work()
    [(headers, body)] = receiver.requests
    assert Verifier(secret).verify(body, headers) == {
        "type": "track.added",
        "timestamp": world.log()[-1].at.isoformat(),
        "data": {"event": "hack", "track": track.external_id},
    }


def test_a_change_that_is_rolled_back_or_in_another_event_is_not_sent(world, webhook, receiver):
    with transaction.atomic():
        add_track(world)
        transaction.set_rollback(True)
    assert Api(world.admin).post("/api/v1/events/other/tracks", {"name": "Air"}).status_code == 201
    work()
    assert receiver.requests == []


def test_only_the_chosen_types_are_sent_in_order(world, webhook, receiver):
    client = Api(world.organizer)
    client.patch(address(webhook), {"types": ["track.removed", "prize.added"]})
    client.delete(f"{API}/tracks/{add_track(world).external_id}")
    client.post(f"{API}/prizes", {"name": "Best"})
    work()
    assert receiver.types() == ["track.removed", "prize.added"]


def test_a_review_names_neither_its_judge_nor_its_project_nor_its_marks(world, webhook, receiver):
    Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS})
    Api(world.organizer).post(f"{ROUND}/runs")
    work()
    assert [(message["type"], message["data"]) for message in receiver.messages()] == [
        ("review.submitted", {"event": "hack", "round": "main"}),
        ("run.finished", {"event": "hack", "round": "main", "run": 1}),
    ]


def test_failures_back_off_under_one_id_with_fresh_signatures(world, webhook, receiver, freeze):
    receiver.status = 500
    add_track(world)
    for delay in dispatcher.RETRY_DELAYS:
        freeze(now := timezone.now())
        work()
        work()
        due_at = Delivery.objects.get().due_at
        assert delay <= due_at - now <= delay * 1.1
        freeze(due_at)
    work()
    delivery = Delivery.objects.get()
    assert (delivery.state, delivery.due_at) == ("failed", None)
    assert receiver.ids() == [delivery.message_id] * 10
    assert len({headers["webhook-signature"] for headers, _body in receiver.requests}) == 10


def test_a_receiver_can_ask_for_a_longer_wait(world, webhook, receiver, freeze):
    receiver.status, receiver.extra = 429, {"Retry-After": "600"}
    freeze(now := timezone.now())
    add_track(world)
    work()
    assert Delivery.objects.get().due_at == now + timedelta(minutes=10)


def test_a_message_that_was_in_flight_when_its_worker_died_is_sent_again(
    world, webhook, receiver, freeze
):
    receiver.may_answer.clear()
    add_track(world)
    while not receiver.asked.is_set():
        WebhookDispatcher().work(seconds=0.05)
    receiver.may_answer.set()
    work()
    assert len(receiver.ids()) == 1
    freeze(timezone.now() + dispatcher.LEASE)
    work()
    delivery = Delivery.objects.get()
    assert (delivery.state, receiver.ids()) == ("delivered", [delivery.message_id] * 2)


def test_a_slow_receiver_delays_no_other(world, webhook, receiver, listen):
    receiver.may_answer.clear()
    quick = listen()
    add_webhook(world.access(world.organizer), values={"url": quick.url})
    for name in "abc":
        add_track(world, name)
    worker = WebhookDispatcher()
    while Delivery.objects.filter(state="delivered").count() < 3:
        worker.work(seconds=0.05)
    assert len(quick.requests) == 3
    assert [delivery.attempts for delivery in webhook.deliveries.all()] == [[], [], []]


def test_two_workers_send_each_message_once(committed, receiver):
    world = World()
    add_webhook(world.access(world.organizer), values={"url": receiver.url})
    tracks = [add_track(world, name).external_id for name in "abcdef"]
    at_once(work, work)
    work()
    assert sorted(message["data"]["track"] for message in receiver.messages()) == sorted(tracks)


def test_gone_pauses_the_webhook_and_resuming_catches_up(world, webhook, receiver):
    client, receiver.status = Api(world.organizer), 410
    add_track(world)
    work()
    assert (client.get(address(webhook)).json()["is_active"], world.actions()[-1]) == (
        False,
        "webhook.gone",
    )
    assert refusal(client.post(f"{address(webhook)}/test")) == (409, "webhook_paused")
    receiver.status = 200
    client.post(f"{API}/prizes", {"name": "Best"})
    work()
    assert receiver.types() == ["track.added"]
    client.patch(address(webhook), {"is_active": True})
    assert client.post(f"{address(webhook)}/replay").json() == {"count": 1}
    work()
    assert receiver.types() == ["track.added", "prize.added", "track.added"]


def test_a_test_is_tried_once_and_can_be_replayed_from_the_log(world, webhook, receiver):
    client, receiver.status = Api(world.organizer), 503
    message_id = client.post(f"{address(webhook)}/test").json()["id"]
    work()
    [failed] = client.get(f"{address(webhook)}/deliveries?state=failed").json()["results"]
    assert (failed["id"], failed["payload"]) == (message_id, receiver.messages()[0])
    receiver.status = 200
    client.post(f"{address(webhook)}/deliveries/{message_id}/replay")
    work()
    logged = client.get(f"{address(webhook)}/deliveries/{message_id}").json()
    assert (logged["state"], [a["status"] for a in logged["attempts"]]) == ("delivered", [503, 200])


def test_the_old_secret_signs_too_for_a_day(world, webhook, receiver, freeze):
    client = Api(world.organizer)
    secrets = [webhook.secret, client.post(f"{address(webhook)}/secret").json()["secret"]]
    assert "whsec_" not in client.get(address(webhook)).text
    add_track(world)
    work()
    headers, body = receiver.requests[0]
    assert [Verifier(s).verify(body, headers)["type"] for s in secrets] == ["track.added"] * 2
    with pytest.raises(WebhookVerificationError):
        Verifier(secrets[1]).verify(body + b" ", headers)
    freeze(timezone.now() + timedelta(hours=25))
    webhook.refresh_from_db()
    assert webhook.signing_secrets() == secrets[1:] != secrets[:1]


def test_old_deliveries_are_forgotten_unless_they_are_waiting(world, webhook, receiver, freeze):
    add_track(world)
    work()
    add_track(world, "Waiting")
    dispatcher.queue_deliveries()
    freeze(timezone.now() + timedelta(days=31))
    dispatcher.delete_old_deliveries()
    assert [delivery.state for delivery in Delivery.objects.all()] == ["pending"]


def test_an_event_has_a_limited_number(world):
    client = Api(world.organizer)
    answers = [client.post(f"{API}/webhooks", {"url": "https://a.example"}) for _ in range(11)]
    assert (answers[9].status_code, refusal(answers[10])) == (201, (409, "too_many"))
