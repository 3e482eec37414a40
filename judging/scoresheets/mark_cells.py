"""Reading of a sheet's rows as mark cells: who marked what, as typed, and where."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.headings import heading_matches
from evenhand.core.tabular.reader import TableRow, is_blank_or_error, listed, quoted
from evenhand.core.tabular.table import HeadedTable
from judging.scoresheets.cells import NO_MARK, NotAMark, read_marks
from judging.scoresheets.columns import ScoreColumns
from judging.scoresheets.headings import SUMMARY

NUMBERED = re.compile(r"(?:table|booth)? ?#? ?0*([0-9]+)(?:[.,]00?)?", re.IGNORECASE)


class MarkCell(NamedTuple):
    row: int
    judge: str
    project: str
    criterion: str
    text: str
    title: str


@dataclass(frozen=True)
class MarkCells:
    marks: list[MarkCell]
    empty_cells: int
    projects: list[str]
    titles: dict[str, str]
    tracks: dict[str, str]
    judge_names: dict[str, str]


def read_mark_cells(table: HeadedTable, columns: ScoreColumns, findings: Findings) -> MarkCells:
    rows = _usable_rows(table, columns, findings)
    for column in (columns.judge, columns.project, columns.criterion, columns.track):
        if column is not None:
            _respell(rows, column, findings)
    titles, rows = _one_per_project(table, rows, columns, "title", findings)
    tracks, rows = _one_per_project(table, rows, columns, "track", findings)

    marks = []
    judge, project, criterion = columns.judge, columns.project, columns.criterion
    above = {column: table.label(column) for column in columns.scores}
    only_criterion = "score" if columns.is_grid else None
    for number, cells in rows:
        for column, heading in above.items():
            mark = MarkCell(
                number,
                heading if judge is None else cells[judge],
                heading if project is None else cells[project],
                (only_criterion or heading) if criterion is None else cells[criterion],
                cells[column],
                "" if project is None else titles.get(cells[project], ""),
            )
            marks.append(mark)
    projects = list(dict.fromkeys(mark.project for mark in marks))
    # An empty cell of a grid is a project that the judge was not given.
    given = [mark for mark in marks if mark.text] if columns.is_grid else marks
    names = _judge_names(rows, columns)
    return MarkCells(given, len(marks) - len(given), projects, titles, tracks, names)


def _usable_rows(table: HeadedTable, columns: ScoreColumns, findings: Findings) -> list[TableRow]:
    """Return copies of the rows that say whose marks they hold, all as wide as the headings."""
    width = len(table.headings)
    labels = [c for c in (columns.judge, columns.project, columns.criterion) if c is not None]
    # With a judge beside it, a project may well be called Median.
    totals = [column for column in labels if columns.is_grid or column != columns.project]
    is_summary, is_blank = (
        cache(lambda text: heading_matches(text, SUMMARY)),
        cache(is_blank_or_error),
    )
    usable = []
    for number, typed in table.body:
        cells = typed + [""] * (width - len(typed))
        absent = [table.label(column) for column in labels if is_blank(cells[column])]
        if len(cells) > width and any(cells[width:]):
            findings.too_wide(number)
        elif any(is_summary(cells[column]) for column in (range(width) if absent else totals)):
            findings.warnings.append(_("Row {row} is a summary. Left out.").format(row=number))
        elif not absent and len(typed) > 1:
            usable.append(TableRow(number, cells))
        elif _has_marks(cells[column] for column in columns.scores):
            problem = _("Row {row} has marks but names nothing under {headings}.")
            findings.invalid(problem.format(row=number, headings=listed(absent)))
        elif any(cells[column] for column in (*labels, *columns.scores)):
            findings.warnings.append(_("Row {row} is not a review. Left out.").format(row=number))
    return usable


def _has_marks(texts: Iterable[str]) -> bool:
    return not all(isinstance(mark, NotAMark) for mark in read_marks(set(texts)).values())


def table_label(text: str) -> str:
    """Return the bare number in "Table 1", "01" or "1.0". Any other text stays."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    return numbered[1] if (numbered := NUMBERED.fullmatch(plain)) else plain


def parse_table_label(text: str) -> str:
    """Return a table's label without the word "Table", or nothing for an answer such as N/A."""
    label = re.sub(r"(?i)^table\s+", "", table_label(text))
    is_none = NO_MARK.fullmatch(label.lower()) or label.lower() in ("tbd", "tba", "?")
    return "" if is_none or is_blank_or_error(label) else label


def _spelling_key(text: str) -> str:
    """Return a key that is equal for "Kite Log" and "kite  log."."""
    return table_label(text).casefold().removesuffix(".") or text


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Return each text's most usual spelling."""
    usual: dict[str, str] = {}
    return {
        text: usual.setdefault(_spelling_key(text), " ".join(text.split()))
        for text, _count in Counter(texts).most_common()
    }


def _respell(rows: list[TableRow], column: int, findings: Findings) -> None:
    spellings = usual_spellings(cells[column] for _number, cells in rows)
    told = set()
    for number, cells in rows:
        typed = cells[column]
        if (usual := spellings[typed]) != typed:
            cells[column] = usual
            if typed not in told and typed.split() != usual.split():
                told.add(typed)
                warning = _("Row {row}: {typed} is read as {usual}.")
                findings.warnings.append(
                    warning.format(row=number, typed=quoted(typed), usual=quoted(usual))
                )


def _one_per_project(
    table: HeadedTable, rows: list[TableRow], columns: ScoreColumns, role: str, findings: Findings
) -> tuple[dict[str, str], list[TableRow]]:
    """Return each project's title or track, and the rows that do not contradict it."""
    project, column = columns.project, getattr(columns, role)
    if project is None or column is None:
        return {}, rows
    spellings = usual_spellings(cells[column] for _number, cells in rows)
    said = Counter(
        (cells[project], spellings[cells[column]]) for _number, cells in rows if cells[column]
    )
    claims = Counter(value for _project, value in said)
    # Between two titles given equally often, the one that no other project has is its own.
    values: dict[str, str] = {}
    for key, value in sorted(said, key=lambda pair: (-said[pair], claims[pair[1]])):
        values.setdefault(key, value)

    agreeing = []
    for row in rows:
        key, value = row.cells[project], spellings[row.cells[column]]
        if not value or value == values[key]:
            agreeing.append(row)
            continue
        problem = _(
            "Row {row}: {project} under {heading} is {value} here but {usual} elsewhere "
            "(--{role} none ignores {column})."
        )
        findings.invalid(
            problem.format(
                row=row.number,
                heading=quoted(table.label(project)),
                project=quoted(key),
                value=quoted(value),
                usual=quoted(values[key]),
                role=role,
                column=quoted(table.label(column)),
            )
        )
    return values, agreeing


def _judge_names(rows: list[TableRow], columns: ScoreColumns) -> dict[str, str]:
    """Return the fullest name that each judge typed."""
    if columns.judge is None or columns.judge_name is None:
        return {}
    typed = defaultdict(list)
    for _number, cells in rows:
        typed[cells[columns.judge]].append(" ".join(cells[columns.judge_name].split()))
    return {judge: max(names, key=len) or judge for judge, names in typed.items()}
