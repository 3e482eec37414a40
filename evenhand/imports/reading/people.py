"""Reads lists of judges and of teams, and the members named in a row."""

import re
from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.headings import heading_words
from evenhand.core.tabular.mapping import Cells, MappedTable
from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from evenhand.imports.batch import Batch, ImportedPerson, ImportedTeam
from evenhand.imports.reading.values import (
    NAMED_ADDRESS,
    InvalidRow,
    catch_invalid_row,
    clean_email,
    clean_id,
    clean_line,
    full_name,
    name_key,
)
from events.models.events import MAX_CAPACITY
from judging.scoresheets.cells import NotAMark, read_marks
from judging.scoresheets.fields import MEMBER

MAX_JUDGES, MAX_MEMBERS = 5000, 100
PARTS = {"first name": "first_name", "last name": "last_name", "screen name": "screen_name"}


def read_judges(listing: MappedTable, batch: Batch) -> None:
    if len(listing.table.body) > MAX_JUDGES:
        raise BadFile([_("The file has more than %d judges.") % MAX_JUDGES])
    if listing.columns.keys().isdisjoint({"email", "name", "last_name"}):
        listing.ask_for("email", listing.headed(".*"), _("No heading says Email or Name."))
    first_rows: dict[str, int] = {}
    for number, cells in listing.rows(batch.findings):
        with catch_invalid_row(number, batch.findings):
            judge = read_judge(cells, number)
            if not (judge.email or judge.name):
                raise InvalidRow(_("the address is missing."))
            for key in filter(None, [judge.email or fold(judge.name), judge.id and f"#{judge.id}"]):
                if (first := first_rows.setdefault(key, number)) != number:
                    raise InvalidRow(_("row {row} has this judge too.").format(row=first))
            batch.judges.append(judge)


def read_judge(cells: Cells, number: int = 0) -> ImportedPerson:
    """Return a row's judge. An empty cell leaves the judge's value as it is."""
    typed = cells.get("capacity", "")
    capacity = read_marks([typed])[typed]
    if capacity is not NotAMark.ABSENT and not (
        isinstance(capacity, float) and capacity.is_integer() and 0 <= capacity <= MAX_CAPACITY
    ):
        raise InvalidRow(_("%s is not a whole number of reviews.") % quoted(typed))
    tracks = [part.strip() for part in re.split(r"[;|\n]", cells.get("tracks", "")) if part.strip()]
    return ImportedPerson(
        number=number,
        id=clean_id(cells.get("id", "")),
        name=full_name(cells),
        email=clean_email(cells.get("email", "")),
        tracks=tracks or None,
        capacity=int(capacity) if isinstance(capacity, float) else None,
    )


def read_teams(listing: MappedTable, batch: Batch) -> None:
    """Read a row per team, or a row per member with the team on at least its first row."""
    members, teams, team = MemberReader(listing), dict[str, ImportedTeam](), None
    for number, cells in listing.rows(batch.findings, ragged=members.has_trailing_members):
        with catch_invalid_row(number, batch.findings):
            if cells["team"] or cells.get("id"):
                team = None
                name, key = clean_line(cells["team"]), clean_id(cells.get("id", ""))
                team = teams.setdefault(
                    key or name_key(name), ImportedTeam(id=key, name=name or key)
                )
            elif team is None:
                raise InvalidRow(_("the team is missing."))
            else:
                note = _("Row {row} names no team, and is taken to go on with {team}.")
                batch.findings.warnings.append(note.format(row=number, team=quoted(team.name)))
            team.members += members.read(number, cells, batch.findings)
    batch.teams += teams.values()


class MemberReader:
    """Finds people in a row: in one cell, in plain columns, or in a group of columns each."""

    def __init__(self, listing: MappedTable) -> None:
        headings, self.rows = listing.table.headings, dict(listing.table.body)
        groups: dict[str, dict[str, int]] = defaultdict(dict)
        for column in listing.groups["members"]:
            if m := re.fullmatch(MEMBER, heading_words(headings[column])):
                part = m["part"] or "name"
                groups[m["who"]][PARTS.get(part, "email" if "mail" in part else "name")] = column
        self.groups = list(groups.values())
        self.lists_all_members = len(groups) > 1 or "members" in listing.columns
        # Devpost heads one member's columns and then "...": the others follow, in the same order.
        dots = [column for column, text in enumerate(headings) if text in ("...", "…")]
        self.has_trailing_members = bool(groups and dots)
        start = dots[0] if self.has_trailing_members else 0
        # A column that the organizer has added further right ends the run.
        named = (column for column in range(start + 3, len(headings)) if headings[column])
        self.unnamed = slice(start, next(named, None))

    def read(self, number: int, cells: Cells, findings: Findings) -> list[ImportedPerson]:
        people = []
        for member in self._member_cells(self.rows[number], cells):
            with catch_invalid_row(number, findings):
                name, email = (
                    full_name(member) or member.get("screen_name", ""),
                    member.get("email", ""),
                )
                if named := NAMED_ADDRESS.fullmatch(name):
                    name, email = named[1].strip(), email or named[2]
                elif "@" in name[1:] and not email:
                    name, email = "", name
                if name or email:
                    people.append(ImportedPerson(name=clean_line(name), email=clean_email(email)))
        if len(people) > MAX_MEMBERS:
            raise InvalidRow(_("a team has at most %d members.") % MAX_MEMBERS)
        return people

    def _member_cells(self, row: list[str], cells: Cells) -> Iterator[Cells]:
        yield cells
        listed = cells.get("members", "")
        for text in re.split(r"[;|\n]" if re.search(r"[;|\n]", listed) else ",", listed):
            yield {"name": text}
        for group in self.groups:
            yield {part: row[column] for part, column in group.items() if column < len(row)}
        if self.has_trailing_members:
            parts, rest = list(self.groups[-1]), row[self.unnamed]
            for start in range(0, len(rest), len(parts)):
                yield dict(zip(parts, rest[start : start + len(parts)], strict=False))
