import uuid
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import encode_multipart
from django.utils import timezone

from evenhand.privacy.erasure import PASSWORD_TRIES
from events.mail.models import OutgoingMail
from events.models import KeptAnswer, Role
from events.services.people import remove_person
from tests.concurrency import at_once
from tests.world import API, Api, World, refusal

NEW_ROUND = (f"{API}/rounds", {"name": "Final"})


def keyed(who, key="k-1"):
    client = Api(who)
    client.defaults["HTTP_IDEMPOTENCY_KEY"] = key
    return client


def test_a_repeat_gets_the_first_answer_and_writes_nothing(world):
    client = keyed(world.organizer)
    first = client.post(*NEW_ROUND)
    log = world.actions()
    again = client.post(*NEW_ROUND)
    assert (again.status_code, again.content) == (201, first.content)
    assert (first.get("Idempotent-Replayed"), again["Idempotent-Replayed"]) == (None, "true")
    assert (world.event.rounds.count(), world.actions()) == (2, log)


def test_a_repeated_deletion_succeeds_again(world):
    world.event.prizes.create(external_id="best", name="Best")
    client = keyed(world.organizer)
    assert [client.delete(f"{API}/prizes/best").status_code for _ in range(2)] == [204, 204]


def test_simultaneous_repeats_write_once(committed):
    world = World()
    clients = [keyed(world.organizer), *(Api() for _ in range(3))]
    for client in clients:
        client.defaults = clients[0].defaults
    answers = at_once(*(lambda client=client: client.post(*NEW_ROUND) for client in clients))
    assert {(answer.status_code, answer.content) for answer in answers} == {
        (201, answers[0].content)
    }
    assert world.event.rounds.count() == 2


def test_a_write_whose_answer_cannot_be_kept_is_undone(world, monkeypatch):
    client = keyed(world.organizer)
    with monkeypatch.context() as patch:
        patch.setattr("events.web.api.idempotency.Fernet.encrypt", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            client.post(*NEW_ROUND)
    assert world.event.rounds.count() == 1
    assert client.post(*NEW_ROUND).status_code == 201


def test_a_key_cannot_be_used_for_another_request_or_with_another_token(world):
    client = keyed(world.organizer)
    client.post(*NEW_ROUND)
    assert {
        refusal(client.post(f"{API}/rounds", {"name": "Other"})),
        refusal(client.post(f"{API}/tracks", {"name": "Final"})),
        refusal(keyed(world.organizer).post(*NEW_ROUND)),
    } == {(422, "idempotency_key_reused")}


def test_each_account_has_its_own_keys(world):
    keyed(world.organizer).post(*NEW_ROUND)
    assert keyed(world.admin).post(f"{API}/rounds", {"name": "Other"}).json()["name"] == "Other"


def test_a_repeat_needs_the_permission_too(world):
    colleague = world.person("colleague", Role.ORGANIZER)
    client = keyed(colleague)
    client.post(*NEW_ROUND)
    remove_person(world.access(world.organizer), person_id="colleague")
    assert refusal(client.post(*NEW_ROUND)) == (403, "forbidden")


def test_a_refusal_leaves_the_key_free_and_is_logged(world):
    client = keyed(world.organizer)
    assert refusal(client.delete(f"{API}/tracks/land")) == (409, "in_use")
    assert world.actions()[-1] == "request.refused"
    assert client.post(*NEW_ROUND).status_code == 201


def test_refused_tries_with_a_key_count_towards_limits(world, freeze):
    freeze(timezone.now())
    client = keyed(world.stranger)
    tries = [client.post("/api/v1/me/erase", {"password": "no"}) for _ in range(PASSWORD_TRIES + 1)]
    assert refusal(tries[-1]) == (429, "too_often")


def test_a_secret_is_given_again_but_not_stored_readably(world):
    client = keyed(world.stranger)
    first, again = (client.post("/api/v1/me/tokens", {"name": "script"}) for _ in range(2))
    secret = first.json()["secret"]
    assert (again.json()["secret"], again["Cache-Control"]) == (secret, "no-store")
    assert secret.encode() not in bytes(KeptAnswer.objects.get().sealed)


def test_an_upload_is_compared_by_its_content(world):
    client = keyed(world.organizer)

    def upload(boundary, email):
        file = SimpleUploadedFile("judges.csv", f"Email,Name\n{email},New\n".encode())
        body = encode_multipart(boundary, {"file": file})
        kind = f"multipart/form-data; boundary={boundary}"
        return client.generic("POST", f"{API}/judges/import", body, kind)

    assert [upload(boundary, "a@example.org").json()["added"] for boundary in "xy"] == [1, 1]
    assert refusal(upload("x", "b@example.org")) == (422, "idempotency_key_reused")


@pytest.mark.parametrize("key", ["", "two words", "é", "x" * 256])
def test_a_malformed_key_is_refused(world, key):
    assert refusal(keyed(world.organizer, key).post(*NEW_ROUND)) == (400, "bad_idempotency_key")


def test_a_visitors_key_must_be_too_long_to_guess(world):
    path = f"{API}/registration"
    assert refusal(keyed(None).post(path)) == (400, "bad_idempotency_key")
    assert refusal(keyed(None, str(uuid.uuid4())).post(path)) == (401, "not_authenticated")


def test_answers_are_forgotten_after_a_day(world, freeze):
    keyed(world.organizer).post(*NEW_ROUND)
    now, left = timezone.now(), []
    for hours in (23, 25):
        freeze(now + timedelta(hours=hours))
        KeptAnswer.delete_old()
        left.append(KeptAnswer.objects.count())
    assert left == [1, 0]


def test_simultaneous_repeats_of_a_write_that_is_not_logged_happen_once(committed, settings):
    settings.MAIL_CONFIGURED, settings.EMAIL_BACKEND = True, "events.mail.outbox.QueueBackend"
    address, key = {"email": World().judge.user.email}, str(uuid.uuid4())
    answers = at_once(*[lambda: keyed(None, key).post("/api/v1/password-resets", address)] * 3)
    assert ([answer.status_code for answer in answers], OutgoingMail.objects.count()) == (
        [204] * 3,
        1,
    )
