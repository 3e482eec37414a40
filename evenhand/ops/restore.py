"""Restoring of a new installation from a backup, whichever database that came from."""

import json
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from evenhand.archives.container import UNPACKING_ERRORS
from evenhand.core.errors import BadFile, Conflict
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.secrets import write_secret
from evenhand.core.typed_json import validate
from evenhand.ops import rows
from evenhand.ops.backup import (
    FORMAT,
    MANIFEST,
    SECRET_KEY,
    BackupManifest,
    applied_migrations,
    require_known,
)
from evenhand.ops.jobs import worker_is_running

# With no row in these, there is nothing of anybody's to lose.
USER_DATA_TABLES = ["events_user", "events_event"]


def restore(path: Path, progress: Progress = no_progress) -> BackupManifest:
    """Restore a backup. The rows go in together or not at all, so it can be run again."""
    with _open_checked(path) as archive:
        manifest = _read_manifest(archive)
        _require_the_same_key(archive)
        _require_no_other_installation(archive, manifest)
        _clear_unused_database()
        _migrate_to(manifest.migrations)
        tables = rows.tables_of(rows.apps_after(manifest.migrations))
        steps = StepCounter(progress, len(manifest.uploads) + len(tables))
        for name in manifest.uploads:
            _restore_upload(name, archive.read(f"uploads/{name}"))
            steps.advance()
        try:
            with transaction.atomic():
                for name, table in tables.items():
                    _restore_table(archive, table, expected=manifest.rows[name])
                    steps.advance()
                connection.check_constraints()
                rows.reset_sequences(tables.values())
                _restore_keys(archive)
        except (DataError, IntegrityError) as error:
            raise BadFile([f"This database refuses a row: {error}"]) from None
    call_command("migrate", verbosity=0, interactive=False)
    return manifest


def _open_checked(path: Path) -> ZipFile:
    path.open("rb").close()  # A file that cannot be opened is not thereby damaged.
    try:
        archive = ZipFile(path)
        damaged = archive.testzip()
    except (*UNPACKING_ERRORS, RuntimeError, LZMAError):
        raise BadFile([f"{path} is not a backup, or it is damaged or cut short."]) from None
    if damaged:
        raise BadFile([f"{path} is damaged, in {damaged}."])
    return archive


def _read_manifest(archive: ZipFile) -> BackupManifest:
    try:
        manifest = BackupManifest(**validate(json.loads(archive.read(MANIFEST)), BackupManifest))
    except (KeyError, ValueError):
        raise BadFile([f"{archive.filename} was not made by `backup`."]) from None
    if manifest.format != FORMAT:
        raise BadFile([f"It has the format {manifest.format}, and this release reads {FORMAT}."])
    require_known(manifest.migrations, "The backup")
    listed = {SECRET_KEY, *(f"tables/{name}.jsonl" for name in manifest.rows)}
    listed |= {f"uploads/{name}" for name in manifest.uploads}
    if lacking := sorted(listed - set(archive.namelist())):
        raise BadFile([f"The backup lacks {name}." for name in lacking])
    return manifest


def _require_the_same_key(archive: ZipFile) -> None:
    if settings.GIVEN_SECRET_KEY not in ("", archive.read(SECRET_KEY).decode()):
        raise Conflict(
            "EVENHAND_SECRET_KEY differs from the backup's key, on which links and signing keys "
            f"depend. Set it to the content of {SECRET_KEY} in the backup."
        )


def _require_no_other_installation(archive: ZipFile, manifest: BackupManifest) -> None:
    """Refuse a data directory that belongs to another database, whose key would be replaced."""
    if archive.read(SECRET_KEY).decode() == settings.SECRET_KEY:
        return
    uploads = Path(settings.MEDIA_ROOT)
    stored = {str(file.relative_to(uploads)) for file in uploads.rglob("*") if file.is_file()}
    left_sqlite = connection.vendor != "sqlite" and any(settings.DATA_DIR.glob("*.sqlite3"))
    if left_sqlite or stored - set(manifest.uploads):
        raise Conflict(
            f"{settings.DATA_DIR} belongs to another installation, and a restore replaces "
            "nothing. Give it a new EVENHAND_DATA_DIR."
        )


def _clear_unused_database() -> None:
    """Drop the empty tables that `migrate` or `serve` may have made, for a later release."""
    if not (migrations := applied_migrations()):
        return
    tables = rows.tables_of(rows.apps_after(migrations))
    if any(tables[name]._base_manager.exists() for name in USER_DATA_TABLES if name in tables):
        raise Conflict(
            "This database holds accounts or events, and a restore replaces nothing. "
            "Give it a new EVENHAND_DATA_DIR, and with PostgreSQL a new database."
        )
    call_command("createcachetable", verbosity=0)
    if worker_is_running():
        raise Conflict("The portal is running on this database. Stop `serve` first.")
    with connection.schema_editor() as editor:
        for name in [*tables, MigrationRecorder.Migration._meta.db_table]:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _migrate_to(migrations: list[rows.MigrationKey]) -> None:
    """Apply these migrations without making permission rows, as the backup brings its own."""
    executor = MigrationExecutor(connection)
    every_step = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in every_step if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan)


def _restore_upload(name: str, content: bytes) -> None:
    default_storage.delete(name)  # Or the file would be saved beside it, under another name.
    default_storage.save(name, ContentFile(content))


def _restore_table(archive: ZipFile, table: rows.ModelClass, *, expected: int) -> None:
    name = table._meta.db_table
    with archive.open(f"tables/{name}.jsonl") as lines:
        if (count := rows.load(table, iter(lines))) != expected:
            raise BadFile([f"{name} has {count} rows, and should have {expected}."])


def _restore_keys(archive: ZipFile) -> None:
    if archive.read(SECRET_KEY).decode() != settings.SECRET_KEY:
        # Most likely it was made a moment ago, but a PostgreSQL elsewhere may depend on it.
        aside = f"secret_key.until-{timezone.now():%Y-%m-%d-%H%M%S}"
        write_secret(settings.DATA_DIR / aside, settings.SECRET_KEY)
    for member in map(PurePosixPath, archive.namelist()):
        if str(member) == SECRET_KEY or member.parent == PurePosixPath("keys/demo"):
            secret = archive.read(str(member)).decode()
            write_secret(settings.DATA_DIR / member.relative_to("keys"), secret)
    settings.SECRET_KEY = archive.read(SECRET_KEY).decode()
