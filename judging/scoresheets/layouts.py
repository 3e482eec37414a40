"""What a table holds and which program wrote it, told by its headings or else by its cells."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.reader import Row, read_table
from judging.scoresheets.choices import Choices
from judging.scoresheets.columns import (
    ROWS_SEARCHED_FOR_HEADINGS,
    HeadedTable,
    find_table,
    guess_columns,
    split_at,
)
from judging.scoresheets.fields import FIELDS, Kind
from judging.scoresheets.headings import says, squeezed
from judging.scoresheets.logins import without_logins

DEVPOST, GAVEL, JURY = "Devpost", "Gavel", "Jury"
# Headings that settle the matter, wherever they stand.
SIGNATURES = [
    (GAVEL, Kind.COMPARISONS, {"annotator id", "winner id", "loser id"}),
    (GAVEL, Kind.PROJECTS, {"mu", "sigma squared"}),
    (GAVEL, Kind.JUDGES, {"email", "description", "secret"}),
    (JURY, Kind.RANKINGS, {"ranked", "unranked"}),
    (JURY, Kind.JUDGES, {"email", "seen", "last activity"}),
    (JURY, Kind.PROJECTS, {"seen", "last activity"}),
    (DEVPOST, Kind.PROJECTS, {"submission url", "project title"}),
    (DEVPOST, Kind.PROJECTS, {"submission url", "submission title"}),
    (DEVPOST, Kind.PROJECTS, {"submission url", "highest step completed"}),
    ("", Kind.COMPARISONS, {"winner", "loser"}),
    ("", Kind.COMPARISONS, {"winner id", "loser id"}),
]
# The files that those programs take in have no headings.
UPLOADS = {
    "gavel-items": (GAVEL, Kind.PROJECTS, "Name,Location,Description"),
    "gavel-judges": (GAVEL, Kind.JUDGES, "Name,Email,Description"),
    "jury-projects": (JURY, Kind.PROJECTS, "Name,Description,URL,TryLink,VideoLink,ChallengeList"),
    "jury-judges": (JURY, Kind.JUDGES, "Name,Email,Track,Notes"),
}
KINDS = [*Kind.values, *UPLOADS]

ADDRESS, WEB_LINK = re.compile(r"[^\s@]+@[^\s@.]+\.\S+"), re.compile(r"(?i)https?://\S+")
PLACE = re.compile(r"\D{0,20}\d+\w{0,3}")
ANY_HEADING = "|".join(p for fields in FIELDS.values() for f in fields.values() for p in f.headings)


@dataclass(frozen=True)
class FileLayout:
    program: str  # Empty for a sheet of somebody's own making.
    kind: Kind
    table: HeadedTable

    @property
    def has_headings(self) -> bool:
        return self.table.header.number > 0

    def __str__(self) -> str:
        origin = _("{kind}, from {program}") if self.program else "{kind}"
        return origin.format(kind=self.kind.label, program=self.program)


def open_rows(data: bytes, sheet: str = "") -> list[Row]:
    return without_logins(read_table(data, sheet=sheet))


def known_layout(rows: list[Row], choices: Choices) -> FileLayout | None:
    """The layout, if the headings leave no doubt."""
    for row in _candidates(rows, choices):
        present = squeezed(row.cells)
        for program, kind, signature in SIGNATURES:
            if squeezed(signature) <= present:
                return FileLayout(program, kind, split_at(rows, row))
    if choices.winner or choices.loser:
        return _as_told(rows, choices, Kind.COMPARISONS)
    return None


def find_layout(rows: list[Row], choices: Choices, kind: str = "") -> FileLayout:
    """`kind` is one of KINDS, if the organizer has said."""
    if kind in UPLOADS:
        return _upload(rows, kind)
    if (known := known_layout(rows, choices)) and kind in ("", known.kind):
        return known
    header = _likeliest_header(rows, choices)
    if not _likeness(header) and not (choices.header_row or choices.columns):
        upload = _upload_name(rows)
        if upload and kind in ("", UPLOADS[upload][1]):
            return _upload(rows, upload)
    if kind := kind or _kind_of(rows, header, choices):
        return _as_told(rows, choices, Kind(kind))
    problem = _("The headings do not say what this file holds. Give --kind: one of {kinds}.")
    raise BadFile([problem.format(kinds=", ".join(KINDS))])


def _as_told(rows: list[Row], choices: Choices, kind: Kind) -> FileLayout:
    if kind == Kind.SCORES:
        return FileLayout("", kind, find_table(rows, choices))
    header = _likeliest_header(rows, choices)
    if any(map(_is_value, header.cells)) and not choices.header_row:
        # With no headings, columns go by their numbers, and the first row counts too.
        return FileLayout(
            "", kind, HeadedTable(Row(0, [""] * len(header.cells)), _below_titles(rows))
        )
    return FileLayout("", kind, split_at(rows, header))


def _candidates(rows: list[Row], choices: Choices) -> list[Row]:
    if choices.header_row:
        return [find_table(rows, choices).header]
    return rows[:ROWS_SEARCHED_FOR_HEADINGS]


def _likeliest_header(rows: list[Row], choices: Choices) -> Row:
    top = _candidates(rows, choices)
    return max(top, key=_likeness) if any(map(_likeness, top)) else _below_titles(top)[0]


def _likeness(row: Row) -> int:
    """How many cells read as headings. A row with an address, a link or a table is data."""
    if any(map(_is_value, row.cells)):
        return 0
    return sum(says(cell, ANY_HEADING) for cell in row.cells if cell)


def _is_value(cell: str) -> bool:
    is_table = re.fullmatch(r"(?i)(table|booth)? ?[a-z]?-?\d+", cell)
    return bool(is_table or ADDRESS.fullmatch(cell) or WEB_LINK.fullmatch(cell))


def _below_titles(rows: list[Row]) -> list[Row]:
    start = next((n for n, row in enumerate(rows) if any(row.cells[1:])), 0)
    return rows[start:]


def _kind_of(rows: list[Row], header: Row, choices: Choices) -> str:
    def has(kind: Kind, *names: str, surely: bool = False) -> bool:
        patterns = [p for n in names for p in FIELDS[kind][n].headings if p != "name" or not surely]
        chosen = any(map(choices.column_for, names))
        return chosen or any(says(cell, "|".join(patterns)) for cell in header.cells if cell)

    is_described = has(Kind.PROJECTS, "summary", "description", "page", "repo_url", "members")
    if choices.scores or (not is_described and _holds_scores(rows, choices)):
        return Kind.SCORES
    if has(Kind.PROJECTS, "title", surely=True):
        return Kind.PROJECTS
    if has(Kind.TEAMS, "team", "members", surely=True):
        return Kind.PROJECTS if has(Kind.PROJECTS, "description", "table") else Kind.TEAMS
    if has(Kind.COMPARISONS, "winner", "loser"):
        return Kind.COMPARISONS
    if has(Kind.JUDGES, "email", "capacity") or any(says(c, "judge( name)?") for c in header.cells):
        return Kind.JUDGES
    return Kind.PROJECTS if is_described or has(Kind.PROJECTS, "table") else ""


def _holds_scores(rows: list[Row], choices: Choices) -> bool:
    table = find_table(rows, choices)
    columns = guess_columns(table, choices)
    if not columns.is_grid:
        return bool(columns.scores)
    # One column of numbers beside a name is more likely a budget or a capacity.
    marks = [c for c in columns.scores if not says(table.headings[c], ".*(capacity|limit).*")]
    return len(marks) > 1 and (columns.judge, columns.project) != (None, None)


def _upload_name(rows: list[Row]) -> str:
    sample = [cells for _number, cells in _below_titles(rows)[:ROWS_SEARCHED_FOR_HEADINGS]]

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


def _upload(rows: list[Row], name: str) -> FileLayout:
    program, kind, headings = UPLOADS[name]
    return FileLayout(program, kind, HeadedTable(Row(0, headings.split(",")), _below_titles(rows)))
