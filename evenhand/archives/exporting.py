"""Export of an event as an archive. The same event always gives the same bytes."""

import io
import json
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, open_log
from evenhand.archives import actions, container
from evenhand.archives.contents import TABLE_OF, TABLES
from evenhand.archives.files import ArchivedFile, files_of
from evenhand.archives.table import MAX_LINE_BYTES, ArchiveTable, Id, Ids, related_model
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.snapshot import snapshot
from events.access import Access, Permission
from events.models import Event, Sponsor
from submissions.models import Attachment, Image

ROWS_AT_ONCE, CHARACTERS_AT_ONCE = 1000, 2**20
README = """This is an event from Evenhand. To restore it, run: evenhand import_event FILE

Each line of a file in tables/ is one row, as JSON. A column that refers to another row holds that
row's "id". Times are in UTC. The file holds names, addresses and scores: keep it private.
"""
# One spelling for each value, whichever database it came from.
ENCODER = json.JSONEncoder(
    sort_keys=True,
    separators=(",", ":"),
    ensure_ascii=False,
    allow_nan=False,
    default=lambda v: v.astimezone(UTC).isoformat() if isinstance(v, datetime) else str(v),
)


class ArchiveExport:
    """An iterable of the bytes of an event's archive.

    Only the operator, who can read the database anyway, gets what is hidden from organizers.
    """

    def __init__(
        self, access: Access, *, as_organizer: bool = False, progress: Progress = no_progress
    ) -> None:
        access.require(Permission.MANAGE)
        self.access, self.progress = access, progress
        self.organizer = as_organizer or access.actor != OPERATOR
        self.counts: dict[str, int] = {}
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[bytes]:
        self._record()
        sink = _OutputBuffer()
        with zipfile.ZipFile(sink, "w") as archive:
            archive.writestr(_member(container.README), README)
            yield sink.take()  # So that a download begins at once.
            # Nothing is handed out in here: a slow reader must not keep the snapshot open.
            with snapshot():
                files, steps = self._write_tables(archive)
            for file in files:
                yield sink.take()
                if data := self._read(file):
                    archive.writestr(_member(file.path), data, compresslevel=0)
                steps.advance()
        yield sink.take()

    def _record(self) -> None:
        # In the site's log, because an entry in the event's would change what is being exported.
        actor = self.access.user.actor if self.access.user else self.access.actor
        with open_log(SITE_CHAIN, actor=actor) as log:
            log.record(actions.EXPORTED, event=self.access.event.slug)

    def _write_tables(self, archive: zipfile.ZipFile) -> tuple[list[ArchivedFile], StepCounter]:
        event = Event.objects.get(pk=self.access.event.pk)
        rows = {table.model: table.rows_of(event, organizer=self.organizer) for table in TABLES}
        # Ahead of any row, since one may refer to a table that comes after its own.
        ids = {model: _ids(TABLE_OF[model], found) for model, found in rows.items()}
        self.counts = {table.name: len(ids[table.model]) for table in TABLES}
        images, attachments = list(rows[Image]), list(rows[Attachment])
        for row in images + attachments:
            row.event = event
        files = files_of(event, rows[Sponsor], images, attachments)
        steps = StepCounter(self.progress, sum(self.counts.values()) + len(files))
        manifest = container.ArchiveManifest(
            format=container.FORMAT,
            version=container.VERSION,
            made_for="organizer" if self.organizer else "operator",
            event=event.slug,
            rows=self.counts,
        )
        archive.writestr(_member(container.MANIFEST), json.dumps(manifest, indent=2) + "\n")
        for table in TABLES:
            with archive.open(_member(table.path), "w") as member:
                for text, count in self._texts(table, rows[table.model], ids):
                    for start in range(0, len(text), CHARACTERS_AT_ONCE):
                        member.write(text[start : start + CHARACTERS_AT_ONCE].encode())
                    steps.advance(count)
        return files, steps

    def _texts(self, table: ArchiveTable, rows: Any, ids: Ids) -> Iterator[tuple[str, int]]:
        """Yield a table's file in pieces, each with the number of lines that it completes."""
        if table.max_line_bytes > MAX_LINE_BYTES:  # A few such lines would fill the memory.
            for pk in ids[table.model]:
                [line] = self._lines(table, rows.filter(pk=pk), ids)
                yield from ((piece, 0) for piece in ENCODER.iterencode(line))
                yield "\n", 1
        else:
            lines = map(ENCODER.encode, self._lines(table, rows, ids))
            while batch := list(islice(lines, ROWS_AT_ONCE)):
                yield "\n".join(batch) + "\n", len(batch)

    def _lines(self, table: ArchiveTable, rows: Any, ids: Ids) -> Iterator[dict[str, Any]]:
        columns = table.fields_for(organizer=self.organizer)
        names = ["id", *(column.name for column in columns)]
        references = {c.name: ids[related_model(c)] for c in columns if c.is_relation}
        references["id"] = ids[table.model]
        derived = {name: of(self.access.event) for name, of in table.derived.items()}
        stored = rows.values_list("pk", *(column.attname for column in columns))
        for values in stored.iterator(ROWS_AT_ONCE):
            line = dict(zip(names, values, strict=True))
            for name, known in references.items():
                if line[name] is not None:
                    line[name] = known[line[name]]
            for name, by_id in derived.items():
                line[name] = line[name] or by_id.get(line["id"], line[name])
            if table.on_export:
                table.on_export(line, ids)
            yield line

    def _read(self, file: ArchivedFile) -> bytes | None:
        try:
            return file.read()
        except FileNotFoundError:
            # It is lost, or a team has just taken it out of its draft. The rest must still leave.
            self.warnings.append(_("%s is missing from storage.") % file.stored_as)
            return None


def _ids(table: ArchiveTable, rows: Any) -> dict[Any, Id]:
    if table.has_own_ids:
        return dict(rows.values_list("pk", "external_id"))
    return {pk: line for line, pk in enumerate(rows.values_list("pk", flat=True), start=1)}


def _member(path: str) -> zipfile.ZipInfo:
    """Return a ZIP entry without a time, which would tell two equal archives apart."""
    member = zipfile.ZipInfo(path)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o100600 << 16
    return member


class _OutputBuffer(io.RawIOBase):
    """A buffer for what zipfile writes. As it cannot seek, nothing written is ever revised."""

    def __init__(self) -> None:
        self.written = bytearray()

    def write(self, data: Any) -> int:
        self.written += data
        return len(data)

    def take(self) -> bytes:
        taken, self.written = bytes(self.written), bytearray()
        return taken
