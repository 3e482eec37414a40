"""Detection of what a table holds and which program wrote it, by its headings or cells."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from evenhand.core.tabular.findings import Question
from evenhand.core.tabular.headings import JUDGE, compact_headings, having, heading_matches
from evenhand.core.tabular.mapping import MappedTable
from evenhand.core.tabular.reader import TableRow, listed
from evenhand.core.tabular.table import (
    ROWS_SEARCHED_FOR_HEADINGS,
    HeadedTable,
    header_candidates,
    skip_titles,
    split_at_header,
)
from judging.scoresheets.columns import guess_columns
from judging.scoresheets.fields import FIELDS, JUDGE_NAME, LOSER, MEMBER, WINNER, FileKind
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.shapes import find_table

DEVPOST, GAVEL, JURY = "Devpost", "Gavel", "Jury"
# Headings that settle the matter, wherever they stand.
SIGNATURES = [
    (GAVEL, FileKind.COMPARISONS, {"annotator id", "winner id", "loser id"}),
    (GAVEL, FileKind.PROJECTS, {"mu", "sigma squared"}),
    (GAVEL, FileKind.JUDGES, {"email", "description", "secret"}),
    (JURY, FileKind.RANKINGS, {"ranked", "unranked"}),
    (JURY, FileKind.JUDGES, {"email", "seen", "last activity"}),
    (JURY, FileKind.PROJECTS, {"seen", "last activity"}),
    (DEVPOST, FileKind.PROJECTS, {"submission url", "project title"}),
    (DEVPOST, FileKind.PROJECTS, {"submission url", "submission title"}),
    (DEVPOST, FileKind.PROJECTS, {"submission url", "highest step completed"}),
]
# The files that those programs take in have no headings.
UPLOADS = {
    "gavel-items": (GAVEL, FileKind.PROJECTS, "Name,Location,Description"),
    "gavel-judges": (GAVEL, FileKind.JUDGES, "Name,Email,Description"),
    "jury-projects": (
        JURY,
        FileKind.PROJECTS,
        "Name,Description,URL,TryLink,VideoLink,ChallengeList",
    ),
    "jury-judges": (JURY, FileKind.JUDGES, "Name,Email,Track,Notes"),
}

ADDRESS, WEB_LINK = re.compile(r"[^\s@]+@[^\s@.]+\.\S+"), re.compile(r"(?i)https?://\S+")
PLACE = re.compile(r"\D{0,20}\d+\w{0,3}")
ANY_HEADING = "|".join(p for fields in FIELDS.values() for f in fields.values() for p in f.headings)


@dataclass(frozen=True)
class FileLayout:
    program: str  # Empty for a sheet of somebody's own making.
    kind: FileKind
    table: HeadedTable

    @property
    def has_headings(self) -> bool:
        return self.table.header.number > 0

    def __str__(self) -> str:
        origin = _("{kind}, from {program}") if self.program else "{kind}"
        return origin.format(kind=self.kind.label, program=self.program)

    def map_columns(self, options: ReadOptions) -> MappedTable:
        if self.kind == FileKind.SCORES:
            return guess_columns(self.table, options)
        listing = MappedTable(FIELDS[self.kind], self.table)
        listing.match(options.columns)
        # Without an address beside it, a name may as well be a team's.
        if self.kind == FileKind.PROJECTS and not (
            "email" in listing.columns or "name" in options.columns
        ):
            listing.columns.pop("name", None)
        if "members" in listing.fields:
            listing.groups["members"] = listing.headed(MEMBER)
        return listing


def known_layout(rows: list[TableRow], options: ReadOptions) -> FileLayout | None:
    """Return the layout, if the headings leave no doubt."""
    for row in header_candidates(rows, options.header_row):
        present = compact_headings(row.cells)
        for program, kind, signature in SIGNATURES:
            if compact_headings(signature) <= present:
                return FileLayout(program, kind, split_at_header(rows, row))
        if all(any(heading_matches(cell, side) for cell in row.cells) for side in (WINNER, LOSER)):
            return FileLayout("", FileKind.COMPARISONS, split_at_header(rows, row))
    if {"winner", "loser"} & options.columns.keys():
        return _layout_of_kind(rows, options, FileKind.COMPARISONS)
    return None


def find_layout(rows: list[TableRow], options: ReadOptions, kind: str = "") -> FileLayout:
    """Return the layout, or raise BadFile. `kind` is a FileKind or upload, if it was given."""
    if kind in UPLOADS:
        return _upload_layout(rows, kind)
    if (known := known_layout(rows, options)) and kind in ("", known.kind):
        return known
    header = _likeliest_header(rows, options)
    if not _count_headings(header) and not (options.header_row or options.columns):
        upload = _upload_name(rows)
        if upload and kind in ("", UPLOADS[upload][1]):
            return _upload_layout(rows, upload)
    if kind := kind or _guess_kind(rows, header, options):
        return _layout_of_kind(rows, options, FileKind(kind))
    text = _("The headings {names} do not say what this file holds. What is it?")
    answers = {str(kind.label): {"kind": kind.value} for kind in FileKind if kind != "rankings"}
    raise Question(text.format(names=listed(filter(None, header.cells))), answers)


def _layout_of_kind(rows: list[TableRow], options: ReadOptions, kind: FileKind) -> FileLayout:
    if kind == FileKind.SCORES:
        return FileLayout("", kind, find_table(rows, options))
    header = _likeliest_header(rows, options)
    if any(map(_is_value, header.cells)) and not options.header_row:
        # With no headings, columns go by their numbers, and the first row counts too.
        return FileLayout(
            "", kind, HeadedTable(TableRow(0, [""] * len(header.cells)), skip_titles(rows))
        )
    return FileLayout("", kind, split_at_header(rows, header))


def _likeliest_header(rows: list[TableRow], options: ReadOptions) -> TableRow:
    top = header_candidates(rows, options.header_row)
    return max(top, key=_count_headings) if any(map(_count_headings, top)) else skip_titles(top)[0]


def _count_headings(row: TableRow) -> int:
    """Count the cells that read as headings. A row with an address, link or table has none."""
    if any(map(_is_value, row.cells)):
        return 0
    return sum(heading_matches(cell, ANY_HEADING) for cell in row.cells if cell)


def _is_value(cell: str) -> bool:
    is_table = re.fullmatch(r"(?i)(table|booth)? ?[a-z]?-?\d+", cell)
    return bool(is_table or ADDRESS.fullmatch(cell) or WEB_LINK.fullmatch(cell))


def _guess_kind(rows: list[TableRow], header: TableRow, options: ReadOptions) -> str:
    def has_heading(pattern: str) -> bool:
        return any(heading_matches(cell, pattern) for cell in header.cells if cell)

    def has(kind: FileKind, *names: str, but: str = "") -> bool:
        pattern = "|".join(p for name in names for p in FIELDS[kind][name].headings)
        return any(map(options.columns.get, names)) or has_heading(f"(?!({but})$)({pattern})")

    is_described = has(FileKind.PROJECTS, "summary", "description", "page", "repo_url", "members")
    if options.scores or (not is_described and _holds_scores(rows, options)):
        return FileKind.SCORES
    if has(FileKind.PROJECTS, "title", but="name"):
        # Beside an employer or a judge's name, a bare Title may well be that of a job.
        is_job = has_heading(f"company|employer|organi[sz]ation|affiliation|{JUDGE_NAME}")
        is_clear = is_described or has(FileKind.PROJECTS, "title", "table", but="name|title")
        return FileKind.PROJECTS if is_clear or not is_job else ""
    if has(FileKind.TEAMS, "team", "members", but="name"):
        is_projects = has(FileKind.PROJECTS, "description", "table")
        return FileKind.PROJECTS if is_projects else FileKind.TEAMS
    if has(FileKind.COMPARISONS, "winner", "loser"):
        return FileKind.COMPARISONS
    if has(FileKind.JUDGES, "email", "capacity") or has_heading(rf"{JUDGE}( .*name)?"):
        return FileKind.JUDGES
    return FileKind.PROJECTS if is_described or has(FileKind.PROJECTS, "table") else ""


def _holds_scores(rows: list[TableRow], options: ReadOptions) -> bool:
    found = guess_columns(find_table(rows, options), options)
    if not found.is_grid:
        return bool(found.scores or (found.question and found.question.answers))
    # One column of numbers beside a name is more likely a budget or a capacity.
    headings = [found.table.headings[column] for column in found.scores]
    marks = [text for text in headings if not heading_matches(text, having("capacity|limit"))]
    return len(marks) > 1 and bool({"judge", "project"} & found.columns.keys())


def _upload_name(rows: list[TableRow]) -> str:
    sample = [cells for _number, cells in skip_titles(rows)[:ROWS_SEARCHED_FOR_HEADINGS]]

    def holds(column: int, pattern: re.Pattern[str]) -> bool:
        fits = [column < len(cells) and bool(pattern.fullmatch(cells[column])) for cells in sample]
        # A first row unlike the rest is headings, in words that are not known here.
        return fits[0] and 2 * sum(fits) > len(fits)

    width = max(column + 1 for cells in sample for column, cell in enumerate(cells) if cell)
    if holds(1, ADDRESS) and width <= 4:
        return "jury-judges" if width == 4 else "gavel-judges"
    if holds(2, WEB_LINK) and not holds(1, PLACE):
        return "jury-projects"
    return "gavel-items" if holds(1, PLACE) and width <= 3 else ""


def _upload_layout(rows: list[TableRow], name: str) -> FileLayout:
    program, kind, headings = UPLOADS[name]
    return FileLayout(
        program, kind, HeadedTable(TableRow(0, headings.split(",")), skip_titles(rows))
    )
