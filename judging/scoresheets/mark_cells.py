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
from judging.scoresheets.cells import NO_MARK, NotAMark, read_marks
from judging.scoresheets.columns import ScoreColumns
from judging.scoresheets.evidence import SUMMARY

NUMBERED = re.compile(r"(?:table|booth)? ?#? ?0*([0-9]+)(?:[.,]00?)?", re.IGNORECASE)
# A spreadsheet saves True in its own language.
YES = re.compile(r"(?i)true|wahr|vrai|verdadero|vero|waar|yes|y|x|1")


class MarkCell(NamedTuple):
    row: int
    judge: str
    project: str
    criterion: str
    text: str
    title: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class MarkCells:
    marks: list[MarkCell]
    projects: list[str]
    titles: dict[str, str]
    tracks: dict[str, str]
    judge_names: dict[str, str]
    duplicates: dict[str, str]


def read_mark_cells(found: ScoreColumns, findings: Findings) -> MarkCells:
    rows, roles = _usable_rows(found, findings), found.columns
    judge, project, criterion = map(roles.get, ("judge", "project", "criterion"))
    for role in (
        () if found.is_own_export else ("judge", "project", "criterion", "track", "division")
    ):
        if role in roles:
            _respell(rows, roles[role], findings)
    if "division" in roles and project is not None:
        for _number, cells in rows:
            cells[project] = f"{cells[roles['division']]} {table_label(cells[project])}".strip()
    titles, rows = _one_per_project(found, rows, "title", findings)
    tracks, rows = _one_per_project(
        found, rows, "track" if "track" in roles else "division", findings
    )
    duplicates, rows = _one_per_project(found, rows, "duplicate_of", findings)

    marks = []
    above = {column: found.table.label(column) for column in found.scores}
    only_criterion = "score" if found.is_grid else None
    for number, cells in rows:
        notes = tuple(cells[column] for column in found.groups["notes"])
        for column, heading in above.items():
            mark = MarkCell(
                number,
                heading if judge is None else cells[judge],
                heading if project is None else cells[project],
                (only_criterion or heading) if criterion is None else cells[criterion],
                cells[column],
                "" if project is None else titles.get(cells[project], ""),
                notes,
            )
            marks.append(mark)
    projects = list(dict.fromkeys([*(mark.project for mark in marks), *duplicates.values()]))
    return MarkCells(marks, projects, titles, tracks, _judge_names(rows, roles), duplicates)


def _usable_rows(found: ScoreColumns, findings: Findings) -> list[TableRow]:
    """Return copies of the rows that say whose marks they hold, all as wide as the headings."""
    table, roles = found.table, found.columns
    width = len(table.headings)
    labels = [roles[role] for role in ("judge", "project", "criterion") if role in roles]
    # With a judge beside it, a project may well be called Median.
    totals = [column for column in labels if found.is_grid or column != roles["project"]]
    is_summary, is_blank = (
        cache(lambda text: heading_matches(text, SUMMARY)),
        cache(is_blank_or_error),
    )
    usable, excluded = [], 0
    for number, typed in table.body:
        cells = typed + [""] * (width - len(typed))
        absent = [table.label(column) for column in labels if is_blank(cells[column])]
        if len(cells) > width and any(cells[width:]):
            findings.too_wide(number)
        elif "excluded" in roles and YES.fullmatch(cells[roles["excluded"]]):
            excluded += 1
        elif any(is_summary(cells[column]) for column in (range(width) if absent else totals)):
            findings.warnings.append(_("Row {row} is a summary. Left out.").format(row=number))
        elif not absent and len(typed) > 1:
            usable.append(TableRow(number, cells))
        elif _has_marks(cells[column] for column in found.scores):
            problem = _("Row {row} has marks but names nothing under {headings}.")
            findings.invalid(problem.format(row=number, headings=listed(absent)))
        elif any(cells[column] for column in (*labels, *found.scores)):
            findings.warnings.append(_("Row {row} is not a review. Left out.").format(row=number))
    if excluded:
        findings.warnings.append(_("Rows that are marked as excluded are left out: %d.") % excluded)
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
    found: ScoreColumns, rows: list[TableRow], role: str, findings: Findings
) -> tuple[dict[str, str], list[TableRow]]:
    """Return each project's title or track, and the rows that do not contradict it."""
    table, project, column = found.table, found.columns.get("project"), found.columns.get(role)
    if project is None or column is None:
        return {}, rows
    if found.is_own_export:  # Each review has the title of the version that its judge saw.
        return {cells[project]: cells[column] for _number, cells in rows if cells[column]}, rows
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


def _judge_names(rows: list[TableRow], roles: dict[str, int]) -> dict[str, str]:
    """Return the fullest name that each judge typed."""
    typed = defaultdict(list)
    for _number, cells in rows if {"judge", "judge_name"} <= roles.keys() else ():
        typed[cells[roles["judge"]]].append(" ".join(cells[roles["judge_name"]].split()))
    return {judge: max(names, key=len) or judge for judge, names in typed.items()}
