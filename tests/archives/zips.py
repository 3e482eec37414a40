import io
import json
import zipfile
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.test import override_settings

from evenhand.archives.exporting import ArchiveExport
from evenhand.archives.restoring import restore_event
from events.access import Access

# What the first release with archives wrote for `full_event`, on SQLite. Never make it again.
FORMAT_1 = Path(__file__).with_name("format-1.zip")


@contextmanager
def elsewhere():
    """Another installation: afterwards none of its rows or files is here."""
    with transaction.atomic(), override_settings(MEDIA_ROOT=f"{settings.MEDIA_ROOT}-elsewhere"):
        yield
        transaction.set_rollback(True)


def export(event, **options):
    return b"".join(ArchiveExport(Access.for_operator(event), **options))


def restore(data, **options):
    return restore_event(io.BytesIO(data), **options)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tables(data):
    return {
        Path(name).stem: [json.loads(line) for line in content.splitlines()]
        for name, content in members(data).items()
        if name.startswith("tables/")
    }


def with_tables(data, changed):
    """The archive with other rows, and a manifest that agrees with them."""
    files = members(data)
    manifest = json.loads(files["manifest.json"])
    for name, rows in changed.items():
        files[f"tables/{name}.jsonl"] = "".join(f"{json.dumps(row)}\n" for row in rows)
        manifest["rows"][name] = len(rows)
    return packed(files | {"manifest.json": json.dumps(manifest)})


def with_values(data, table, /, **values):
    rows = tables(data)[table]
    rows[0] |= values
    return with_tables(data, {table: rows})
