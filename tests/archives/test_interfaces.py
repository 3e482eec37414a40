import io
import stat

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult

from evenhand.ops.jobs import QueueWorker
from events.models import Event
from tests.archives.zips import export, members, packed, with_values
from tests.factories import UserFactory
from tests.world import API, Api, refusal, signed_in

RESTORES = "/api/v1/restores"


def run(*arguments):
    out, errors = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=errors)
    return out.getvalue(), errors.getvalue()


def upload(data):
    return SimpleUploadedFile("event.zip", data)


def work():
    QueueWorker("default").run_task(DBTaskResult.objects.ready().get())


@pytest.fixture
def admin(db):
    return UserFactory(is_superuser=True)


def test_the_command_writes_a_private_file(world, tmp_path):
    path = tmp_path / "hack.zip"
    out, _errors = run("export_event", "hack", "--output", path)
    assert out == f"Wrote Harbour Hack to {path}: 6 people, 4 projects, 6 reviews, 0 images.\n"
    assert path.read_bytes() == export(world.event)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    run("export_event", "hack", "--output", path, "--for-organizer")
    assert path.read_bytes() == Api(world.organizer).get(f"{API}/export.zip").getvalue()


def test_an_archive_too_large_to_restore_is_said_to_be(world, tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.archives.container.MAX_ROWS", 10)
    _out, errors = run("export_event", "hack", "--output", tmp_path / "hack.zip")
    assert "No installation will restore it" in errors


def test_a_failed_export_says_why_and_keeps_the_earlier_file(world, tmp_path, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "hack.zip"
    path.write_bytes(b"earlier")
    monkeypatch.setattr("os.fsync", no_space)
    for slug, output, why in [
        ("nothing", path, "no event with the short name nothing"),
        ("hack", tmp_path, "not a plain file"),
        ("hack", tmp_path / "missing" / "hack.zip", "No such file"),
        ("hack", path, "No space left"),
    ]:
        with pytest.raises(CommandError, match=why):
            run("export_event", slug, "--output", output)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"hack.zip": b"earlier"}


def test_the_download_streams_and_works_for_an_archived_event(world):
    Api(world.organizer).put(f"{API}/archive")
    response = signed_in(world.organizer).get(f"{API}/export.zip")
    assert response.streaming
    assert response["Content-Disposition"] == 'attachment; filename="hack.zip"'
    assert b'"made_for": "organizer"' in members(response.getvalue())["manifest.json"]


def test_the_api_restores_as_a_job(sample, admin, uploads):
    api = Api(admin)
    started = api.upload("POST", RESTORES, file=upload(sample), slug="moved")
    assert (started.status_code, started.json()["state"]) == (202, "running")
    assert not Event.objects.exists()
    work()
    done = api.get(f"{RESTORES}/{started.json()['id']}").json()
    assert (done["state"], done["percent"], done["event"]) == ("done", 100, "moved")
    assert done["counts"]["projects"] == Event.objects.get(slug="moved").projects.count()
    assert list((uploads / "restores").iterdir()) == []
    assert refusal(api.get(f"{RESTORES}/invented")) == (404, "not_found")


def test_what_shows_without_unpacking_is_refused_before_any_job(sample, world):
    api = Api(world.admin)
    escaping = upload(packed({"../x": ""}))
    assert refusal(api.upload("POST", RESTORES, file=escaping)) == (400, "bad_file")
    assert refusal(api.upload("POST", RESTORES, file=upload(sample))) == (409, "event_exists")
    assert not DBTaskResult.objects.exists()


def test_the_admin_page_shows_why_a_restore_failed(sample, admin, uploads):
    browser = signed_in(admin)
    damaged = upload(with_values(sample, "reviews", judge="<nobody>"))
    waiting = browser.post("/admin/restore/", {"file": damaged})["Location"]
    assert "<progress" in browser.get(waiting).text
    work()
    page = browser.get(waiting).text
    assert "tables/reviews.jsonl, line 1: Its judge, &quot;&lt;nobody&gt;&quot;, is not" in page
    assert (Event.objects.exists(), list((uploads / "restores").iterdir())) == (False, [])


def test_somebody_who_is_no_longer_an_admin_restores_nothing(sample, admin):
    Api(admin).upload("POST", RESTORES, file=upload(sample))
    admin.is_superuser = False
    admin.save()
    work()
    assert not Event.objects.exists()
