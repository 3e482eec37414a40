"""Files of preferences: a row per comparison, as from Gavel, or a judge's list, as from Jury."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.logins import DISCARDED
from evenhand.core.tabular.mapping import Cells, MappedTable
from evenhand.core.tabular.reader import MAX_ROWS, TableRow, is_blank_or_error, listed, quoted
from judging.scoresheets.cells import read_marks
from judging.scoresheets.fields import FileKind
from judging.scoresheets.layouts import GAVEL, FileLayout, find_layout
from judging.scoresheets.mark_cells import table_label, usual_spellings
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.source import NameLists

SIDES = ("winner", "loser")
LIST_OPTIONS = {FileKind.PROJECTS: "--project-list", FileKind.JUDGES: "--judge-list"}


class Preference(NamedTuple):
    row: int
    judge: str
    winner: str
    loser: str
    weight: float = 1.0
    time: str = ""


@dataclass(frozen=True)
class Preferences:
    votes: list[Preference]
    # What is known of each key: a title and a table, or a name and an address.
    projects: dict[str, Cells]
    judges: dict[str, Cells]
    # What the file itself calls its keys.
    titles: dict[str, str]
    judge_names: dict[str, str]
    reading: list[str]


def read_preferences(
    layout: FileLayout, options: ReadOptions, lists: NameLists, findings: Findings
) -> Preferences:
    listing = layout.map_columns(options)
    findings.size = len(layout.table.body)
    reading = listing.describe()
    titles: dict[str, str] = {}
    names: dict[str, str] = {}
    if layout.kind == FileKind.RANKINGS:
        votes, judges = _ordered_lists(listing, options, lists, findings)
        reading.append(
            _("A list of n projects is all of its pairs, which together count as n − 1 comparisons")
        )
    else:
        rows = _counted_rows(listing, findings)
        votes = _one_per_pair(_comparisons(rows, layout, findings), options, findings)
        titles = {c[side]: c.get(f"{side}_title", "") for _number, c in rows for side in SIDES}
        names = {cells["judge"]: cells.get("judge_name", "") for _number, cells in rows}
        judges = {vote.judge: {} for vote in votes}
    projects: dict[str, Cells] = {key: {} for v in votes for key in (v.winner, v.loser)}
    if lists.projects:
        projects = _names_by_key(projects, lists.projects, layout, FileKind.PROJECTS, findings)
    if lists.judges and layout.program == GAVEL:
        judges = _names_by_key(judges, lists.judges, layout, FileKind.JUDGES, findings)
    return Preferences(votes, projects, judges, titles, names, reading)


def _counted_rows(listing: MappedTable, findings: Findings) -> list[tuple[int, Cells]]:
    """Return the rows that count. The portal's own export also lists excluded comparisons."""
    rows = list(listing.rows(findings))
    kept = [(number, c) for number, c in rows if c.get("standing", "").lower() in ("", "counts")]
    if len(kept) < len(rows):
        warning = _("Rows whose standing is not “counts” are left out: {count}.")
        findings.warnings.append(warning.format(count=len(rows) - len(kept)))
    return kept


def _comparisons(
    rows: list[tuple[int, Cells]], layout: FileLayout, findings: Findings
) -> list[Preference]:
    weights = read_marks({cells.get("weight") or "1" for _number, cells in rows})
    judge_of = usual_spellings(cells["judge"] for _number, cells in rows)
    project_of = usual_spellings(cells[side] for _n, cells in rows for side in SIDES)
    votes = []
    for number, cells in rows:
        keys = [judge_of[cells["judge"]], project_of[cells["winner"]], project_of[cells["loser"]]]
        judge, winner, loser = map(table_label, keys) if layout.program else keys
        if any(map(is_blank_or_error, (judge, winner, loser))):
            findings.invalid(_("Row {row} lacks its judge, winner or loser.").format(row=number))
        elif winner == loser:
            problem = _("Row {row} compares {project} with itself.")
            findings.invalid(problem.format(row=number, project=quoted(winner)))
        elif isinstance(weight := weights[cells.get("weight") or "1"], float) and 0 < weight <= 1:
            votes.append(Preference(number, judge, winner, loser, weight, cells.get("time", "")))
        else:
            problem = _("Row {row}: a weight is above 0 and at most 1, which {text} is not.")
            findings.invalid(problem.format(row=number, text=quoted(cells["weight"])))
    return votes


def _one_per_pair(
    votes: list[Preference], options: ReadOptions, findings: Findings
) -> list[Preference]:
    ordered = votes[::-1] if options.repeats == "first" else votes
    kept = {(vote.judge, *sorted([vote.winner, vote.loser])): vote for vote in ordered}
    if len(kept) == len(votes):
        return votes
    outcomes = {
        "first": _("The first counts."),
        "last": _("The last counts."),
        "": _("Each counts, unless you give --repeats first or --repeats last."),
    }
    counted = set(kept.values())
    fact = _("A judge compared the same pair more than once, as in row {row} ({count} in all).")
    fact = fact.format(
        row=next(v.row for v in votes if v not in counted), count=len(votes) - len(kept)
    )
    findings.warnings.append(f"{fact} {outcomes[options.repeats]}")
    return sorted(counted) if options.repeats else votes


def _ordered_lists(
    listing: MappedTable, options: ReadOptions, lists: NameLists, findings: Findings
) -> tuple[list[Preference], dict[str, Cells]]:
    panel = _open_list(lists.judges, FileKind.JUDGES)[1] if lists.judges else None
    by_code = {}
    if panel:
        codes = _login_codes(panel)
        by_code = {codes[row]: cells for row, cells in panel.rows(findings) if row in codes}
    codes, rows = _login_codes(listing), list(listing.rows(findings))
    # Two judges may share a name, and only their codes tell them apart.
    people = {number: (cells["judge"], codes.get(number)) for number, cells in rows}
    namesakes = Counter(name for name, _code in set(people.values()))
    latest: dict[tuple[str, str | None], list[Preference]] = {}
    judges: dict[str, Cells] = {}
    pairs = 0
    for number, cells in rows[::-1] if options.repeats == "first" else rows:
        name, code = person = people[number]
        tables = [table_label(part) for part in re.split(r"[,;>]", cells["ranked"]) if part.strip()]
        if (pairs := pairs + len(tables) ** 2 // 2) > MAX_ROWS:
            raise BadFile([_("The lists hold more than {limit:,} pairs.").format(limit=MAX_ROWS)])
        if problem := _list_problem(number, name, tables):
            findings.invalid(problem)
        elif len(tables) < 2:
            warning = _(
                "Row {row}: {judge} ranked fewer than two projects, which compares nothing."
            )
            findings.warnings.append(warning.format(row=number, judge=quoted(name)))
        else:
            key = name if namesakes[name] == 1 else f"{name} ({number})"
            if person in latest and not options.repeats:
                problem = _(
                    "Row {row}: {judge} has two lists. Choose with --repeats first or last."
                )
                findings.problems.append(problem.format(row=number, judge=quoted(name)))
            latest[person] = list(_pairs_of(number, key, tables))
            judges[key] = by_code.get(code or "", {"name": name})
    votes = list(chain.from_iterable(sorted(latest.values())))
    return votes, {vote.judge: judges[vote.judge] for vote in votes}


def _pairs_of(row: int, judge: str, tables: list[str]) -> Iterator[Preference]:
    """Yield every pair in an ordered list of n projects, together weighing n - 1 choices.

    Neighbours alone would be as many, but would say that the first beat only the second.
    """
    weight = 2 / len(tables)
    return (
        Preference(row, judge, better, worse, weight) for better, worse in combinations(tables, 2)
    )


def _list_problem(row: int, judge: str, tables: list[str]) -> str:
    if is_blank_or_error(judge):
        return _("Row {row} names no judge.").format(row=row)
    if twice := [table for table, count in Counter(tables).items() if count > 1]:
        return _("Row {row} ranks table {tables} twice.").format(row=row, tables=listed(twice))
    if any(re.fullmatch(r"\d+\.[\d.e+]+|\d{6,}", table, re.IGNORECASE) for table in tables):
        problem = _(
            "Row {row}: a spreadsheet has turned the list of tables into the number {text}."
        )
        return problem.format(row=row, text=listed(tables))
    return ""


def _login_codes(listing: MappedTable) -> dict[int, str]:
    return {
        n: cell for n, cells in listing.table.body for cell in cells if cell.startswith(DISCARDED)
    }


def _open_list(rows: list[TableRow], kind: FileKind) -> tuple[FileLayout, MappedTable]:
    layout = find_layout(rows, ReadOptions(), kind)
    listing = layout.map_columns(ReadOptions())
    naming = {"title"} if kind == FileKind.PROJECTS else {"name", "last_name", "email"}
    if listing.question or naming.isdisjoint(listing.columns):
        problem = _(
            "{option}: no column is known to hold the names. Give the file as its program took or "
            "wrote it, or head that column Name."
        )
        raise BadFile([problem.format(option=LIST_OPTIONS[kind])])
    return layout, listing


def _names_by_key(
    keys: dict[str, Cells],
    table: list[TableRow],
    export: FileLayout,
    kind: FileKind,
    findings: Findings,
) -> dict[str, Cells]:
    """Return everyone in the list, compared or not, by the key that the export has for them."""
    option = LIST_OPTIONS[kind]
    layout, listing = _open_list(table, kind)
    rows = dict(listing.rows(findings))
    if export.program == GAVEL:
        if layout.program == GAVEL and layout.has_headings:
            problem = _("{option}: Gavel's exports are in another order. Give the file it was fed.")
            raise BadFile([problem.format(option=option)])
        # A row that is left out keeps its number, or all below it would get the wrong names.
        places = enumerate((row.number for row in listing.table.body), start=1)
        named = {str(place): rows[number] for place, number in places if number in rows}
    elif export.kind == FileKind.RANKINGS:
        named = {table_label(c["table"]): c for c in rows.values() if c.get("table")}
    else:
        named = {cells.get("id") or cells["title"]: cells for cells in rows.values()}
    if unknown := [key for key in keys if key not in named]:
        problem = _("{option} does not say who or what {keys} stands for.")
        raise BadFile([problem.format(option=option, keys=listed(unknown))])
    return named
