"""One ZIP file with everything that an installation knows, as of one moment."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from evenhand.core.errors import Conflict
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.snapshot import snapshot
from evenhand.core.storage import flush
from evenhand.ops import rows
from evenhand.ops.jobs import worker_has_another_key
from evenhand.ops.uploads import files_in_use

FORMAT = "evenhand-backup/1"
MANIFEST = "backup.json"
SECRET_KEY = "keys/secret_key"


@dataclass(frozen=True)
class BackupManifest:
    format: str
    made_at: str
    migrations: list[rows.Migration]
    rows: dict[str, int]
    uploads: list[str]
    missing_uploads: list[str]

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows, {len(self.uploads):,} uploads and the keys"


def back_up(path: Path, progress: Progress = no_progress) -> BackupManifest:
    """It only reads, so it keeps nobody waiting, and works when the portal's disk is full."""
    if path.exists():
        raise Conflict(f"{path} is there already. Choose another name.")
    if not path.parent.is_dir():
        raise Conflict(f"No backup was made: there is no folder {path.parent}.")
    # Only its owner may read it, and it gets its name only once it is whole.
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _write(archive, progress)
            draft.flush()
            flush(Path(draft.name))
            Path(draft.name).rename(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    flush(path.parent)
    return manifest


def applied_migrations() -> list[rows.Migration]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    require_known(applied, "The database")
    return applied


def require_known(migrations: list[rows.Migration], subject: str) -> None:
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
        with default_storage.open(name) as file:
            archive.writestr(f"uploads/{name}", file.read(), ZIP_STORED)
    except FileNotFoundError:
        return False
    return True


def _copy_rows(archive: ZipFile, name: str, table: rows.Table, steps: StepCounter) -> int:
    with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
        lines = sum(1 for _written in map(member.write, rows.dump(table)))
    steps.advance()
    return lines - 1
