"""Reads lists of projects: Devpost's, Gavel's, Jury's, or an organizer's own."""

import re
from collections.abc import Collection
from datetime import datetime, tzinfo

from django.utils.translation import gettext as _

from evenhand.core.models import max_length
from evenhand.core.tabular.dates import parse_dates
from evenhand.core.tabular.mapping import Cells, MappedTable
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import Batch, ImportedProject, ImportedTeam
from evenhand.imports.reading.answers import AnswerReader
from evenhand.imports.reading.content import first_sentence, read_content
from evenhand.imports.reading.people import MemberReader
from evenhand.imports.reading.prizes import split_prizes
from evenhand.imports.reading.values import (
    InvalidRow,
    catch_invalid_row,
    clean_id,
    clean_line,
    name_key,
)
from judging.floor.models import Table
from judging.scoresheets.layouts import DEVPOST, GAVEL, JURY
from judging.scoresheets.mark_cells import parse_table_label
from submissions.fields import INPUT_FIELDS, MAX_TAGS

MAX_TITLE, MAX_TABLE = INPUT_FIELDS["title"].max_length, max_length(Table, "label")
# The words after the number follow the title, and change with it.
DEVPOST_PAGE = re.compile(r"devpost\.[^/]+/submissions/(\d{1,20})")
DEVPOST_ID = "devpost-"
INACTIVE = re.compile(
    "false|falsch|faux|falso|onwaar|no|0"
    "|inactive|withdrawn|disqualified|ineligible|rejected|cancell?ed"
)


class ProjectReader:
    def __init__(
        self, listing: MappedTable, program: str, batch: Batch, repeats: str, answers: AnswerReader
    ) -> None:
        if "track" in listing.columns and not program:
            track, warnings = listing.columns["track"], batch.findings.warnings
            listing.table = listing.table.filled_down(track, warnings)
        self.listing, self.program, self.batch, self.repeats = listing, program, batch, repeats
        self.members, self.findings = MemberReader(listing), batch.findings
        self.answers = answers
        self.cut_tags: list[str] = []
        self.teams: dict[str, ImportedTeam] = {}

    def read(self, *, zone: tzinfo, prizes: Collection[str]) -> None:
        rows = self._without_repeats(self._without_drafts())
        warnings, is_devpost = self.findings.warnings, self.program == DEVPOST
        times = {cells.get("submitted_at", "") for _number, cells, _prizes in rows}
        moments = parse_dates(times, zone, warnings, month_first=is_devpost)
        split = split_prizes([cells.get("prizes", "") for _n, cells, _p in rows], prizes, warnings)
        has_prizes = not self.listing.columns.keys().isdisjoint({"prize", "prizes"})
        for number, cells, own_prizes in rows:
            with catch_invalid_row(number, self.findings):
                named = [clean_line(name) for name in own_prizes + split[cells.get("prizes", "")]]
                project = self._project(number, cells, moments.get(cells.get("submitted_at", "")))
                project.prizes = named if named or (is_devpost and has_prizes) else None
                self.batch.projects.append(project)
        if self.cut_tags:
            warning = _("Not all tags fit for {titles}. A project keeps its first {limit}.")
            warnings.append(warning.format(titles=listed(self.cut_tags, limit=5), limit=MAX_TAGS))
        if moments:
            note = _("Times with no zone are read in {zone}, the first as {moment:%d %B %Y, %H:%M}")
            self.batch.reading.append(note.format(zone=zone, moment=min(moments.values())))
        if is_devpost and not self.members.groups:
            warning = _(
                "The export names nobody, so the teams are empty. To have their members, "
                "export again with personal information and import that."
            )
            warnings.append(warning)

    def _without_drafts(self) -> list[tuple[int, Cells]]:
        rows = []
        for number, cells in self.listing.rows(
            self.findings, ragged=self.members.has_trailing_members
        ):
            if fold(cells.get("status", "")) == "draft":
                self.batch.drafts.append(_("Row {row}: {title}").format(row=number, **cells))
            else:
                rows.append((number, cells))
        return rows

    def _without_repeats(self, rows: list[tuple[int, Cells]]) -> list[tuple[int, Cells, list[str]]]:
        """Return each project once, with the prizes from all of its rows."""
        kept: dict[object, tuple[int, Cells, list[str]]] = {}
        for number, typed in rows:
            cells = {name: cell for name, cell in typed.items() if name != "prize"}
            key = self._id(cells) or tuple(cells.values())
            first, earlier, prizes = kept.setdefault(key, (number, cells, []))
            prizes += filter(None, [typed.get("prize")])
            if first == number or (cells == earlier and "prize" in typed):
                continue
            fact = _("Rows {first} and {row} are both {title}.").format(
                first=first, row=number, title=quoted(cells["title"])
            )
            if cells == earlier or self.repeats:
                self.findings.warnings.append(_("{fact} It counts once.").format(fact=fact))
            else:
                problem = _("{fact} They differ: choose with --repeats first or --repeats last.")
                self.findings.problems.append(problem.format(fact=fact))
            if self.repeats == "last":
                kept[key] = (number, cells, prizes)
        return list(kept.values())

    def _id(self, cells: Cells) -> str:
        if page := DEVPOST_PAGE.search(cells.get("page", "")):
            return DEVPOST_ID + page[1]
        return clean_id(cells.get("page" if self.program == DEVPOST else "id", ""))

    def _project(self, number: int, cells: Cells, submitted_at: datetime | None) -> ImportedProject:
        if not (title := clean_line(cells["title"], MAX_TITLE)):
            raise InvalidRow(_("the title is missing."))
        if title.startswith(("=", "+", "-", "@")):
            warning = _("Row {row}: {title} looks like a formula. It stays text, in exports too.")
            self.findings.warnings.append(warning.format(row=number, title=quoted(title)))
        values, status = {**cells, "title": title}, fold(cells.get("status", ""))
        if self.program == DEVPOST:
            values.pop("page", None)
            if "description" in values and not values.get("summary"):
                values["summary"] = first_sentence(values["description"])
        elif self.program in (GAVEL, JURY) and "description" in values:
            values["summary"] = values.pop("description")
        content = read_content(number, values, self.findings.warnings, self.cut_tags)
        content |= self.answers.read(number, cells, self.findings.warnings)
        if self.program != DEVPOST:
            # Only there does an empty cell mean that the team has taken something out.
            content = {name: value for name, value in content.items() if value or value is False}
        return ImportedProject(
            number=number,
            id=self._id(cells),
            title=title,
            content=content,
            track=clean_line(cells.get("track", "")),
            table=clean_table(cells["table"]) if "table" in cells else None,
            submitted_at=submitted_at,
            is_active=not INACTIVE.fullmatch(status),
            is_hidden="hidden" in status,
            team=self._team(number, cells),
        )

    def _team(self, number: int, cells: Cells) -> ImportedTeam:
        name = clean_line(cells.get("team", ""))
        members = self.members.read(number, cells, self.findings)
        team = ImportedTeam(name=name, lists_all_members=self.members.lists_all_members)
        # On Devpost it is an answer to a question, and several teams may be called Solo.
        if name and self.program != DEVPOST:
            team = self.teams.setdefault(name_key(name), team)
        else:
            team.has_one_project = True
        team.members += members
        others = cells.get("member_count", "")
        count = int(others) + 1 if re.fullmatch("[0-9]{1,3}", others) else len(members)
        if members and count != len(members):
            warning = _("Row {row} counts {count} members, but names {named}.")
            self.findings.warnings.append(
                warning.format(row=number, count=count, named=len(members))
            )
        return team


def clean_table(text: str) -> str:
    return clean_line(parse_table_label(text), MAX_TABLE)
