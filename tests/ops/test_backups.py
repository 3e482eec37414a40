import io
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from random import Random
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django_tasks_db.models import DBTaskResult

from audit.keys import current_signer
from audit.models import Chain
from evenhand.demo.setup import set_up_demo
from evenhand.ops import backup, jobs, rows
from events.models import Event
from submissions.models import Image
from submissions.services.images import add_image, remove_image
from tests.accounts.helpers import enrol
from tests.factories import make_picture
from tests.live.conftest import own_database
from tests.ops.commands import manage
from tests.submissions.pictures import resize_pictures
from tests.world import World

# What the restored installation has to be able to do.
CARRY_ON = """
from allauth.mfa.models import Authenticator
from audit import keys, triggers
from django.db import connection
from events.models import User
assert not triggers.missing(connection)
assert User.objects.latest("pk").pk < User.objects.create(email="new@example.org").pk
assert len(Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes()) == 10
before = keys.SigningKey.objects.get()
keys.current_signer()
assert keys.SigningKey.objects.get() == before
"""


@pytest.fixture
def live(committed):
    world = World()
    world.open_submissions()
    add_image(world.access(world.participant), upload=make_picture())
    resize_pictures()
    return world


def contents(path):
    with ZipFile(path) as archive:
        return {
            name: sorted(json.dumps(json.loads(row), sort_keys=True) for row in archive.open(name))
            if name.endswith(".jsonl")
            else archive.read(name)
            for name in archive.namelist()
            if name != backup.MANIFEST
        }


def elsewhere(write):
    """Through another connection, as the running portal would."""

    def write_and_leave():
        try:
            write()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(write_and_leave).result()


@pytest.mark.slow
def test_every_row_file_and_key_comes_back_on_either_database(live, tmp_path, settings):
    """On PostgreSQL this goes to SQLite and from there to PostgreSQL again."""
    settings.DEMO = True
    set_up_demo(None)
    enrol(live.organizer.user)
    current_signer()
    Chain.objects.create(key=live.other_event.chain)
    call_command("verify_audit", stdout=(heads := io.StringIO()))
    backup.back_up(source := tmp_path / "first.zip")
    original = contents(source)
    assert stat.S_IMODE(source.stat().st_mode) == 0o600
    assert {f"tables/{table}.jsonl" for table in rows.tables_of(apps)} < set(original)
    assert f"uploads/{Image.objects.latest('pk').stored_as('small')}" in original
    with own_database() as postgresql:
        for name, database in {
            "sqlite": {},
            "postgresql" if postgresql else "sqlite": postgresql,
        }.items():
            told = manage(tmp_path / name, "restore", source, **database)
            assert set(heads.getvalue().splitlines()) < set(told.splitlines())
            source = tmp_path / f"{name}.zip"
            again = f"from django.core.management import call_command as c; c('backup', '{source}')"
            manage(tmp_path / name, "shell", "-c", again + CARRY_ON, **database)
            assert contents(source) == original


def test_a_backup_shows_one_moment_and_keeps_no_writer_waiting(live, tmp_path):
    def rename(done, total):
        if done == 1:
            elsewhere(lambda: Event.objects.update(name="Renamed meanwhile"))

    backup.back_up(tmp_path / "backup.zip", rename)
    events = str(contents(tmp_path / "backup.zip")["tables/events_event.jsonl"])
    assert ("Harbour Hack" in events, "Renamed" in events) == (True, False)
    assert Event.objects.filter(name="Renamed meanwhile").count() == 2


def test_a_picture_that_goes_during_a_backup_leaves_no_row_without_its_file(
    live, tmp_path, monkeypatch
):
    access, image, listed = live.access(live.participant), Image.objects.get(), backup.files_in_use

    def listed_and_then_removed(apps):
        names = listed(apps)
        elsewhere(lambda: remove_image(access, image_id=image.external_id))
        return names

    monkeypatch.setattr(backup, "files_in_use", listed_and_then_removed)
    manifest = backup.back_up(tmp_path / "backup.zip")
    assert (manifest.rows["submissions_image"], manifest.missing_uploads) == (0, [])


@pytest.mark.parametrize("meanwhile", [False, True])
def test_a_backup_holds_a_pending_picture_and_its_job_or_else_its_sizes(
    live, tmp_path, monkeypatch, meanwhile
):
    add_image(live.access(live.participant), upload=make_picture(colour="red"))
    image, listed = Image.objects.latest("pk"), backup.files_in_use

    def listed_and_then_resized(apps):
        names = listed(apps)
        elsewhere(resize_pictures)
        return names

    if meanwhile:
        monkeypatch.setattr(backup, "files_in_use", listed_and_then_resized)
    manifest = backup.back_up(tmp_path / "backup.zip")
    sizes = ["large", "small"] if meanwhile else ["original"]
    assert [n for n in manifest.uploads if image.external_id in n] == [*map(image.stored_as, sizes)]
    assert manifest.rows[DBTaskResult._meta.db_table] == (0 if meanwhile else 1)
    assert manifest.missing_uploads == []


def test_a_lost_file_is_named_and_no_backup_is_overwritten(live, tmp_path):
    default_storage.delete(lost := Image.objects.get().stored_as("large"))
    call_command(
        "backup", tmp_path / "b.zip", stdout=io.StringIO(), stderr=(notes := io.StringIO())
    )
    assert notes.getvalue() == f"Note: The upload {lost} is missing.\n"
    with pytest.raises(CommandError, match="there already"):
        call_command("backup", tmp_path / "b.zip")
    with pytest.raises(CommandError, match="No backup was made: there is no folder"):
        call_command("backup", tmp_path / "no-such-folder" / "b.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["b.zip"]


def test_a_wrong_file_key_or_target_is_refused_before_anything_changes(live, tmp_path, settings):
    backup.back_up(good := tmp_path / "good.zip")

    def altered(leave_out="", **facts):
        with ZipFile(good) as old, ZipFile(file := io.BytesIO(), "w") as new:
            for name in set(old.namelist()) - {leave_out}:
                content = old.read(name)
                is_manifest = name == backup.MANIFEST
                new.writestr(
                    name, json.dumps(json.loads(content) | facts) if is_manifest else content
                )
        return file.getvalue()

    whole = good.read_bytes()
    refusals = {
        "cut short": whole[:-100],
        "damaged": whole[:70] + b"flip" + whole[74:],
        "not made by `backup`": altered(leave_out=backup.MANIFEST),
        "lacks tables/audit_entry": altered(leave_out="tables/audit_entry.jsonl"),
        "newer Evenhand": altered(migrations=[["events", "9999_later"]]),
        "holds accounts or events": whole,
    }
    for message, content in refusals.items():
        (tmp_path / "given.zip").write_bytes(content)
        with pytest.raises(CommandError, match=message):
            call_command("restore", tmp_path / "given.zip")
    settings.GIVEN_SECRET_KEY = "another"
    with pytest.raises(CommandError, match="EVENHAND_SECRET_KEY differs"):
        call_command("restore", good)
    assert Event.objects.count() == 2


def test_a_backup_damaged_anywhere_is_called_damaged_or_reads_as_before(live, tmp_path):
    backup.back_up(whole := tmp_path / "whole.zip")
    content, chance, path = whole.read_bytes(), Random(0), tmp_path / "damaged.zip"
    index = content.index(b"PK\x01\x02")
    damaged = [content[5000:], content[:-5000], content[:3000] + content[8000:], b""]
    for at in (chance.randrange(chance.choice([0, index]), len(content)) for _ in range(150)):
        damaged.append(content[:at] + chance.randbytes(2) + content[at + 2 :])
    for number, bad in enumerate(damaged):
        path.write_bytes(bad)
        with pytest.raises(CommandError, match=r"damaged|lacks|holds accounts") as refused:
            call_command("restore", path)
        if "holds accounts" in str(refused.value):  # It has passed every check of the file.
            assert (number > 3, contents(path)) == (True, contents(whole))


def test_no_backup_is_made_with_another_key_than_the_running_portals(live, tmp_path, settings):
    jobs.renew_leases([])
    try:
        backup.back_up(tmp_path / "right.zip")
        settings.SECRET_KEY = "as a forgotten EVENHAND_DATA_DIR would make"
        with pytest.raises(CommandError, match="another secret key"):
            call_command("backup", tmp_path / "wrong.zip")
    finally:
        jobs.cache.clear()
    assert [path.name for path in tmp_path.iterdir()] == ["right.zip"]


@pytest.mark.slow
def test_a_restore_never_loses_the_key_of_another_installation(live, tmp_path):
    Chain.objects.create(key=live.other_event.chain)
    default_storage.delete(lost := Image.objects.get().stored_as("large"))
    backup.back_up(source := tmp_path / "b.zip")
    (theirs := tmp_path / "theirs" / "uploads").mkdir(parents=True)
    (key := theirs.parent / "secret_key").write_text("their key")
    (theirs / "logo.webp").touch()
    assert "another installation" in manage(theirs.parent, "restore", source, status=1)
    assert key.read_text() == "their key"
    (theirs / "logo.webp").unlink()
    with own_database() as postgresql:
        if postgresql:
            (sqlite := theirs.parent / "evenhand.sqlite3").touch()
            told = manage(theirs.parent, "restore", source, status=1, **postgresql)
            assert "another installation" in told
            sqlite.unlink()
    assert f"lacked the upload {lost}" in manage(theirs.parent, "restore", source)
    assert [kept.read_text() for kept in theirs.parent.glob("secret_key.*")] == ["their key"]


def test_a_backup_that_is_told_to_stop_leaves_nothing(tmp_path):
    stopped = f"""
import signal
from evenhand.ops import backup
backup._write = lambda *given: signal.raise_signal(signal.SIGTERM)
backup.back_up(backup.Path("{tmp_path}/b.zip"))
"""
    told = manage(tmp_path / "data", "shell", "-v0", "-c", stopped, status=130)
    assert told == "Stopped before it was done.\n"
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
