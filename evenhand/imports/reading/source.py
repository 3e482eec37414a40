"""An uploaded file without the logins that it held, and its reading into a batch."""

import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import tzinfo
from typing import Self

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.headings import heading_matches, heading_words
from evenhand.core.tabular.mapping import MappedTable
from evenhand.core.tabular.reader import TableRow, check_size, listed
from evenhand.imports.batch import Batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.dogfood import dogfood_batch
from evenhand.imports.reading.people import MemberReader, read_judges, read_teams
from evenhand.imports.reading.projects import ProjectReader
from evenhand.imports.reading.reviews import read_comparisons, read_reviews
from judging.scoresheets.comparisons import NO_LISTS, NameLists
from judging.scoresheets.dogfood import read_dogfood
from judging.scoresheets.fields import FileKind, map_columns, require_columns
from judging.scoresheets.headings import JUDGE
from judging.scoresheets.layouts import JURY, UPLOADS, FileLayout, find_layout, open_rows
from judging.scoresheets.sheet import is_json

BYTES_PER_DOGFOOD_ROW = 100
# A sign-up sheet has names and addresses too, and must not make judges of the contestants.
ATTENDEE_HEADING = (
    r".*\b(participant|attendee|hacker|student|submitter|member|team|registrant|ticket|school"
    r"|major|graduation|shirt)s?\b.*"
)


@dataclass(frozen=True)
class SourceFile:
    document: bytes  # A DOGFOOD file, or else empty.
    rows: list[TableRow]
    lists: NameLists

    @classmethod
    def open(
        cls, data: bytes, *, sheet: str = "", project_list: bytes = b"", judge_list: bytes = b""
    ) -> Self:
        check_size(data)
        if is_json(data):
            return cls(data, [], NO_LISTS)
        return cls(b"", open_rows(data, sheet), NameLists.open(project_list, judge_list))

    def to_bytes(self) -> bytes:
        parts = [self.document.decode("latin-1"), self.rows, *self.lists]
        return zlib.compress(json.dumps(parts).encode(), level=1)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        document, *tables = json.loads(zlib.decompress(packed))
        rows, *lists = ([TableRow(*row) for row in table or []] for table in tables)
        return cls(document.encode("latin-1"), rows, NameLists(*lists))

    def __len__(self) -> int:
        """Return about how many rows it holds."""
        return len(self.rows) + len(self.document) // BYTES_PER_DOGFOOD_ROW

    def layout(self, options: ImportOptions) -> FileLayout:
        return find_layout(self.rows, options, options.kind)

    def read(self, options: ImportOptions, *, zone: tzinfo, prizes: Collection[str]) -> Batch:
        """Return the file's rows, read in the event's time zone and with its prizes' names."""
        if self.document:
            return dogfood_batch(read_dogfood(self.document), skip_invalid=options.skip_invalid)
        layout = self.layout(options)
        batch = Batch(findings=Findings(options.skip_invalid), reading=[str(layout)])
        if layout.program and not (layout.has_headings or options.kind in UPLOADS):
            warning = _("The file has no headings, and is read as an upload to {program}: {names}.")
            names = ", ".join(layout.table.headings)
            batch.findings.warnings.append(warning.format(program=layout.program, names=names))
        if layout.kind in (FileKind.COMPARISONS, FileKind.RANKINGS):
            read_comparisons(layout, options, self.lists, batch, zone)
        elif any(self.lists):
            raise BadFile([_("--project-list and --judge-list go only with comparisons.")])
        elif layout.kind == FileKind.SCORES:
            read_reviews(layout.table, options, batch)
        else:
            listing = _map_listing(layout, options, batch)
            if layout.kind == FileKind.PROJECTS:
                reader = ProjectReader(listing, layout.program, batch, options.repeats)
                reader.read(zone=zone, prizes=[*prizes, *options.prizes])
            elif layout.kind == FileKind.TEAMS:
                read_teams(listing, batch)
            else:
                read_judges(listing, batch)
                _check_for_attendees(layout, options, listing, batch)
        return batch


def _map_listing(layout: FileLayout, options: ImportOptions, batch: Batch) -> MappedTable:
    listing = map_columns(layout.table, layout.kind, options, batch.findings)
    require_columns(listing, options)
    used = set(listing.columns.values())
    batch.reading += listing.describe()
    if layout.kind != FileKind.JUDGES and (members := MemberReader(listing).columns):
        headings = (layout.table.headings[column] for column in sorted(members))
        batch.reading.append(_("Members: {names}").format(names=listed(headings)))
        used |= members
    batch.unused_columns = [
        h for c, h in enumerate(layout.table.headings) if c not in used and heading_words(h)
    ]
    if batch.unused_columns:
        batch.reading.append(
            _("Not used: {names}").format(names=listed(batch.unused_columns, limit=30))
        )
    return listing


def _check_for_attendees(
    layout: FileLayout, options: ImportOptions, listing: MappedTable, batch: Batch
) -> None:
    # What Jury calls a judge's track is a sponsor's challenge, and so a prize here.
    batch.tracks_may_be_prizes = layout.program == JURY
    headings = layout.table.headings
    if (
        layout.program
        or options.kind
        or any(heading_matches(h, rf".*\b{JUDGE}\b.*") for h in headings)
    ):
        return
    if attendee_headings := [
        heading for heading in headings if heading_matches(heading, ATTENDEE_HEADING)
    ]:
        problem = _(
            "With {names}, this may be a list of attendees. If these people are to be judges, give "
            "--kind judges. Participants come in with their teams or projects."
        )
        batch.findings.problems.append(problem.format(names=listed(attendee_headings)))
    elif listing.columns.keys().isdisjoint({"tracks", "capacity"}):
        note = _("Nothing in the headings says that these people are judges. They become judges.")
        batch.findings.warnings.append(note)
