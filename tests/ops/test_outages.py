"""What people and the log are told when something that the portal needs is away."""

import errno
import logging
import os
from pathlib import Path

import pytest
from botocore.exceptions import EndpointConnectionError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError, connection

from evenhand.core.logs import RedactingFormatter, without_secrets
from events.accounts.links import issue_reset_link, verification_url
from events.accounts.services import issue_token
from events.invitations import invitation_url
from events.models import Role
from submissions.models import Image
from tests.factories import make_picture
from tests.world import API, Api, body, refusal, signed_in

DISK_FULL = OSError(errno.ENOSPC, "No space left on device")
READ_ONLY = OSError(errno.EACCES, "Permission denied")


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(RedactingFormatter())
    return caplog


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


def answer_despite(error, client, path):
    client.raise_request_exception = False
    with connection.execute_wrapper(raising(error)):
        return client.get(path)


def test_a_database_that_is_away_gives_a_503_and_one_line_in_the_log(world, log):
    api, browser, away = Api(world.judge), signed_in(world.judge), OperationalError("it is\n gone")
    answer = answer_despite(away, api, f"{API}/my/queue")
    assert (refusal(answer), answer["Retry-After"]) == ((503, "unavailable"), "5")
    page = answer_despite(away, browser, "/events/hack/judge/")
    assert (page.status_code, "What was saved before is safe." in body(page)) == (503, True)
    assert [line.split(" ", 1)[1] for line in log.text.splitlines()] == [
        f"ERROR Service Unavailable: {API}/my/queue: it is gone",
        "ERROR Service Unavailable: /events/hack/judge/: it is gone",
    ]


@pytest.mark.parametrize(
    "error", [DISK_FULL, READ_ONLY, EndpointConnectionError(endpoint_url="the store")]
)
def test_a_picture_that_cannot_be_stored_is_not_acknowledged(world, monkeypatch, error):
    world.open_submissions()
    api = Api(world.participant)
    api.raise_request_exception = False
    monkeypatch.setattr(default_storage, "_save", raising(error))
    answer = api.upload("POST", f"{API}/my/draft/images", file=make_picture())
    assert (refusal(answer), Image.objects.count()) == ((503, "unavailable"), 0)


def test_a_refused_or_repeated_picture_leaves_no_file(world):
    world.open_submissions()
    api = Api(world.participant)
    for shade in [0, *range(9)]:
        api.upload("POST", f"{API}/my/draft/images", file=make_picture(colour=(shade, 0, 0)))
    assert len(default_storage.listdir(f"entries/{world.event.uid}")[1]) == 8


def test_a_file_is_on_the_disk_with_its_folders_or_not_there(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT, flushed = tmp_path / "uploads", set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    file = Path(default_storage.path(default_storage.save("a/b.webp", ContentFile(b"pixels"))))
    assert flushed == {path.stat().st_ino for path in [file, *file.parents[:2], tmp_path]}
    too_much = ContentFile(b"")
    too_much.chunks = lambda: map(raising(DISK_FULL), [0])
    with pytest.raises(OSError, match="No space"):
        default_storage.save("a/c.webp", too_much)
    assert default_storage.listdir("a") == ([], ["b.webp"])


def test_a_fault_on_a_secret_link_is_logged_without_the_secret(world, log, settings):
    place = world.person("waiting", Role.JUDGE, user=None)
    links = [
        invitation_url(place),
        verification_url(world.stranger),
        issue_reset_link(email=world.stranger.email),
    ]
    for link in links:
        path = link.removeprefix(settings.BASE_URL)
        log.clear()
        answer = answer_despite(RuntimeError(f"at {link}"), signed_in(world.stranger), path)
        assert answer.status_code == 500
        assert "Internal Server Error: /" in log.text
        assert f'File "{__file__}"' in log.text
        assert path.split("/")[-2][-12:] not in log.text


def test_keys_tokens_queries_and_refused_rows_stay_out_of_the_log(world, settings):
    settings.EMAIL_HOST_PASSWORD = "swordfish"
    _token, secret = issue_token(world.stranger, name="test", scope="read", days=1)
    text = f"{secret} {settings.SECRET_KEY} swordfish GET /vote/?code=AB12 \nDETAIL:  Key (key)=(a)"
    record = logging.makeLogRecord({"msg": text})
    assert RedactingFormatter().format(record).endswith(" … … … GET /vote/?… \nDETAIL:  …")
    assert without_secrets("GET /events/hack/judge/main/k7m2p9x4q1zz/").endswith("k7m2p9x4q1zz/")
