"""Backup of a whole installation, as of one moment, in one ZIP file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from evenhand.core.errors import Conflict
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.snapshot import snapshot
from evenhand.core.storage import atomic_write, read_stored
from evenhand.ops import rows
from evenhand.ops.jobs import worker_has_another_key
from submissions.models import Attachment, Image
from submissions.models.drafts import ORIGINAL, SIZES

FORMAT = "evenhand-backup/1"
MANIFEST = "backup.json"
SECRET_KEY = "keys/secret_key"


@dataclass(frozen=True)
class BackupManifest:
    format: str
    made_at: str
    migrations: list[rows.MigrationKey]
    rows: dict[str, int]
    uploads: list[str]
    missing_uploads: list[str]

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows, {len(self.uploads):,} uploads and the keys"


def back_up(path: Path, progress: Progress = no_progress) -> BackupManifest:
    """Write a backup. It only reads, so it keeps nobody waiting and works on a full disk."""
    if path.exists():
        raise Conflict(f"{path} is there already. Choose another name.")
    if not path.parent.is_dir():
        raise Conflict(f"No backup was made: there is no folder {path.parent}.")
    with atomic_write(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        return _write(archive, progress)


def applied_migrations() -> list[rows.MigrationKey]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    require_known(applied, "The database")
    return applied


def require_known(migrations: list[rows.MigrationKey], subject: str) -> None:
    if unknown := set(migrations) - set(MigrationLoader(None).graph.nodes):
        example = ".".join(min(unknown))
        raise Conflict(f"{subject} is from a newer Evenhand ({example}). Upgrade first.")


def _write(archive: ZipFile, progress: Progress) -> BackupManifest:
    if not (migrations := applied_migrations()):
        raise Conflict("The database is empty. Check EVENHAND_DATA_DIR and DATABASE_URL.")
    if worker_has_another_key():
        raise Conflict(
            "No backup was made: the running portal has another secret key than this command. "
            "Give it the same EVENHAND_DATA_DIR and EVENHAND_SECRET_KEY as `serve`."
        )
    apps = rows.apps_after(migrations)
    tables, copied = rows.tables_of(apps), set[str]()
    steps = StepCounter(progress, len(tables))
    missing: set[str] = set()
    while True:
        with snapshot():
            made_at, needed = timezone.now().isoformat(), files_in_use(apps)
            # Only what rows name: any other file may be half written.
            copied |= {name for name in needed - copied if _copy_upload(archive, name)}
            # A picture was removed just now, and a later snapshot will not need it. What two
            # snapshots in a row lack was lost before.
            missing, lacked_before = needed - copied, missing
            if missing <= lacked_before:
                counts = {name: _copy_rows(archive, name, tables[name], steps) for name in tables}
                break
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    for secret in sorted(settings.DATA_DIR.glob("demo/*")):
        archive.write(secret, f"keys/demo/{secret.name}")
    manifest = BackupManifest(
        FORMAT, made_at, migrations, counts, sorted(needed & copied), sorted(missing)
    )
    archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def _copy_upload(archive: ZipFile, name: str) -> bool:
    try:
        archive.writestr(f"uploads/{name}", read_stored(name), ZIP_STORED)
    except FileNotFoundError:
        return False
    return True


def _copy_rows(archive: ZipFile, name: str, table: rows.ModelClass, steps: StepCounter) -> int:
    with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
        lines = sum(1 for _written in map(member.write, rows.dump(table)))
    steps.advance()
    return lines - 1


def _rows(apps: Apps, model: str, *related: str) -> list[Any]:
    try:
        return [*apps.get_model(model).objects.prefetch_related(*related)]
    except LookupError:  # The database is still that of a release without it.
        return []


def files_in_use(apps: Apps) -> set[str]:
    """Return every uploaded file that a row names. A feature that stores files adds them here."""
    events = _rows(apps, "events.Event")
    own = {row.logo for row in [*events, *_rows(apps, "events.Sponsor")]}
    own |= {getattr(event, "cover", "") for event in events}
    images = _rows(apps, "submissions.Image", "event")
    attachments = _rows(apps, "submissions.Attachment", "event")
    return {*filter(None, own), *map(Attachment.stored_as, attachments)} | {
        Image.stored_as(image, size)
        for image in images
        for size in ([ORIGINAL] if getattr(image, "is_pending", False) else SIZES)
    }
