"""The rows of a sheet as entries: who marked what, as typed, and where."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import Row, listed, quoted
from judging.scoresheets.cells import NO_MARK, NotAMark, names_nothing, read_marks
from judging.scoresheets.columns import Columns, HeadedTable
from judging.scoresheets.headings import SUMMARY, says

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
    entries: list[MarkCell]
    empty_cells: int
    projects: list[str]
    titles: dict[str, str]
    tracks: dict[str, str]
    judge_names: dict[str, str]


def read_entries(table: HeadedTable, columns: Columns, findings: Findings) -> MarkCells:
    rows = _usable_rows(table, columns, findings)
    for column in (columns.judge, columns.project, columns.criterion, columns.track):
        if column is not None:
            _respell(rows, column, findings)
    titles, rows = _one_per_project(table, rows, columns, "title", findings)
    tracks, rows = _one_per_project(table, rows, columns, "track", findings)

    entries = []
    judge, project, criterion = columns.judge, columns.project, columns.criterion
    above = {column: table.label(column) for column in columns.scores}
    only_criterion = "score" if columns.is_grid else None
    for number, cells in rows:
        for column, heading in above.items():
            entry = MarkCell(
                number,
                heading if judge is None else cells[judge],
                heading if project is None else cells[project],
                (only_criterion or heading) if criterion is None else cells[criterion],
                cells[column],
                "" if project is None else titles.get(cells[project], ""),
            )
            entries.append(entry)
    projects = list(dict.fromkeys(entry.project for entry in entries))
    # An empty cell of a grid is a project that the judge was not given.
    given = [entry for entry in entries if entry.text] if columns.is_grid else entries
    names = _judge_names(rows, columns)
    return MarkCells(given, len(entries) - len(given), projects, titles, tracks, names)


def _usable_rows(table: HeadedTable, columns: Columns, findings: Findings) -> list[Row]:
    """Copies of the rows that say whose marks they hold, all as wide as the headings."""
    width = len(table.headings)
    labels = [c for c in (columns.judge, columns.project, columns.criterion) if c is not None]
    # With a judge beside it, a project may well be called Median.
    totals = [column for column in labels if columns.is_grid or column != columns.project]
    is_summary, is_blank = cache(lambda text: says(text, SUMMARY)), cache(names_nothing)
    usable = []
    for number, typed in table.body:
        cells = typed + [""] * (width - len(typed))
        absent = [table.label(column) for column in labels if is_blank(cells[column])]
        if len(cells) > width and any(cells[width:]):
            findings.too_wide(number)
        elif any(is_summary(cells[column]) for column in (range(width) if absent else totals)):
            findings.warnings.append(_("Row {row} is a summary. Left out.").format(row=number))
        elif not absent and len(typed) > 1:
            usable.append(Row(number, cells))
        elif _has_marks(cells[column] for column in columns.scores):
            problem = _("Row {row} has marks but names nothing under {headings}.")
            findings.invalid(problem.format(row=number, headings=listed(absent)))
        elif any(cells[column] for column in (*labels, *columns.scores)):
            findings.warnings.append(_("Row {row} is not a review. Left out.").format(row=number))
    return usable


def _has_marks(texts: Iterable[str]) -> bool:
    return not all(isinstance(mark, NotAMark) for mark in read_marks(set(texts)).values())


def table_label(text: str) -> str:
    """The bare number in "Table 1", "01" or "1.0". Any other text stays."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    return numbered[1] if (numbered := NUMBERED.fullmatch(plain)) else plain


def table_in(text: str) -> str:
    """The label alone, since pages put "Table" before it. An answer such as N/A is no table."""
    label = re.sub(r"(?i)^table\s+", "", table_label(text))
    is_none = NO_MARK.fullmatch(label.lower()) or label.lower() in ("tbd", "tba", "?")
    return "" if is_none or names_nothing(label) else label


def _identity(text: str) -> str:
    """Equal also for "Kite Log" and "kite  log."."""
    return table_label(text).casefold().removesuffix(".") or text


def spellings_of(texts: Iterable[str]) -> dict[str, str]:
    """Each text's most usual spelling."""
    usual: dict[str, str] = {}
    return {
        text: usual.setdefault(_identity(text), " ".join(text.split()))
        for text, _count in Counter(texts).most_common()
    }


def _respell(rows: list[Row], column: int, findings: Findings) -> None:
    spellings = spellings_of(cells[column] for _number, cells in rows)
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
    table: HeadedTable, rows: list[Row], columns: Columns, role: str, findings: Findings
) -> tuple[dict[str, str], list[Row]]:
    """Each project's title or track, and the rows that do not contradict it."""
    project, column = columns.project, getattr(columns, role)
    if project is None or column is None:
        return {}, rows
    spellings = spellings_of(cells[column] for _number, cells in rows)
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


def _judge_names(rows: list[Row], columns: Columns) -> dict[str, str]:
    """The fullest name that each judge typed."""
    if columns.judge is None or columns.judge_name is None:
        return {}
    typed = defaultdict(list)
    for _number, cells in rows:
        typed[cells[columns.judge]].append(" ".join(cells[columns.judge_name].split()))
    return {judge: max(names, key=len) or judge for judge, names in typed.items()}
