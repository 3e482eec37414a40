"""The columns of each kind of list, and a list's rows by what their cells mean."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median_low

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import listed, quoted
from judging.scoresheets.choices import NO_COLUMN, Choices, pick
from judging.scoresheets.columns import ROWS_SAMPLED, HeadedTable
from judging.scoresheets.headings import (
    ENTRANT,
    HEADINGS,
    JUDGE,
    JUDGE_NAME,
    KEY,
    PROJECT,
    PROJECT_NAME,
    says,
)
from submissions.fields import INPUT_FIELDS, LINK_FIELDS


class Kind(TextChoices):
    PROJECTS = "projects", _("A list of projects")
    JUDGES = "judges", _("A list of judges")
    TEAMS = "teams", _("A list of teams")
    SCORES = "scores", _("A score sheet")
    COMPARISONS = "comparisons", _("Pairwise comparisons")
    RANKINGS = "rankings", _("Judges' ordered lists")


class Field:
    def __init__(self, label: StrOrPromise, *headings: str, required: bool = False) -> None:
        """`headings` are patterns, surest first."""
        self.label, self.headings, self.required = label, headings, required


LINK = "(url|link)s?"
SYNONYMS = {"project": PROJECT, "project_name": PROJECT_NAME, "link": LINK}
EMAIL = r"(\w+ ){0,3}e? ?mail( address)?|address"
TEAM = f"{ENTRANT}( name)?|(what is )?your team( s)? name|group"
MEMBERS = "(team )?(member|participant|author)s( e ?mails| names)?"
NAME_PARTS = {
    "first_name": Field(_("First name"), "(first|given) ?name"),
    "last_name": Field(_("Last name"), "(last|family) ?name|surname"),
}


def _declared(*names: str) -> dict[str, Field]:
    """Return the columns of these fields of a project, as submissions.fields declares them."""
    columns = {}
    for field in map(INPUT_FIELDS.__getitem__, names):
        patterns = (heading.format(**SYNONYMS) for heading in field.headings)
        columns[field.name] = Field(field.column_label, *patterns, required=field.required)
    return columns


FIELDS = {
    Kind.PROJECTS: {
        "id": Field(_("Id"), f"{PROJECT} {KEY}|id|ref|reference"),
        **_declared("title", "summary", "description"),
        "table": Field(
            _("Table"), f"(table|booth)( {KEY})?|location", r".*\b(table|booth) (number|no)\b.*"
        ),
        **_declared("prizes"),
        "prize": Field(_("Prize, with a row for each"), "opt in prize"),
        **_declared("track"),
        "team": Field(_("Team"), TEAM),
        "members": Field(_("Members"), MEMBERS),
        "email": Field(_("A member's address"), "(contact )?e ?mail( address)?"),
        "member_count": Field(_("Further members, counted"), "additional team member count"),
        "page": Field(_("Its page"), f"(submission|devpost) {LINK}", f"({PROJECT} )?{LINK}"),
        **_declared(*LINK_FIELDS, *INPUT_FIELDS),  # Those named above keep their places.
        "status": Field(_("Status"), f"{PROJECT} status", "status|active"),
        "submitted_at": Field(
            _("Submitted"), f"({PROJECT} )?submitted( at| on)?|timestamp", f"{PROJECT} created at"
        ),
    },
    Kind.JUDGES: {
        "email": Field(_("Address"), EMAIL, r".*\be? ?mail\b.*"),
        "id": Field(_("Id"), f"{JUDGE} id|id"),
        "name": Field(_("Name"), f"(full |{JUDGE}( s)? )?name", JUDGE),
        **NAME_PARTS,
        "tracks": Field(_("Tracks"), r".*\b(tracks?|categor(y|ies))\b.*"),
        "capacity": Field(_("Capacity"), r".*\b(capacity|max|maximum|limit)\b.*"),
    },
    Kind.TEAMS: {
        "id": Field(_("Id"), f"{ENTRANT} {KEY}"),
        "team": Field(_("Team"), TEAM, "name", required=True),
        "members": Field(_("Members"), MEMBERS),
        "email": Field(_("A member's address"), "((member|participant) )?e ?mail( address)?"),
        "name": Field(_("A member's name"), "((full|member|participant) )?name|member|participant"),
        **NAME_PARTS,
    },
    Kind.COMPARISONS: {
        "judge": Field(_("Judge"), *HEADINGS["judge"], "voter", required=True),
        "winner": Field(_("Winner"), f"(winner|preferred|better)( {KEY})?", required=True),
        "loser": Field(_("Loser"), f"(loser|worse)( {KEY})?", required=True),
        "time": Field(_("Time"), "time|timestamp|made at"),
        "weight": Field(_("Weight"), "weight"),
        "standing": Field(_("Whether it counts"), "standing"),
        "judge_name": Field(_("Judge's name"), JUDGE_NAME),
        "winner_title": Field(_("Winner's title"), "winner (title|name)"),
        "loser_title": Field(_("Loser's title"), "loser (title|name)"),
    },
    Kind.RANKINGS: {
        "judge": Field(_("Judge"), "name", *HEADINGS["judge"], required=True),
        "ranked": Field(_("Tables, best first"), "ranked", required=True),
    },
}
TOTAL = re.compile(r"(grand )?(total|sum|count)s?\b[\W\d]*", re.IGNORECASE)
NOTE = re.compile(
    r"[*#] |(notes?|source):|(exported|generated|printed|downloaded)\b", re.IGNORECASE
)

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Listing:
    """A table, and the column that holds each field."""

    kind: Kind
    table: HeadedTable
    columns: dict[str, int]

    def rows(self, findings: Findings, *, ragged: bool = False) -> Iterator[tuple[int, Cells]]:
        """Each row's number, and a cell for every field that has a column."""
        width, body = len(self.table.headings), self.table.body
        usual = median_low(len(cells) - cells.count("") for _number, cells in body[:ROWS_SAMPLED])
        for number, cells in body:
            if _is_aside(cells, is_wide=usual > 2):
                note, first = _("Row {row} ({text}) is a note or a total. Left out."), cells[0]
                findings.warnings.append(note.format(row=number, text=quoted(first)))
            elif any(cells[width:]) and not ragged:
                findings.too_wide(number)
            else:
                yield (
                    number,
                    {n: cells[c] if c < len(cells) else "" for n, c in self.columns.items()},
                )

    def describe(self) -> list[str]:
        fields = FIELDS[self.kind]
        return [
            f"{fields[name].label}: {quoted(self.table.label(column))}"
            for name, column in self.columns.items()
        ]


def _is_aside(cells: list[str], *, is_wide: bool) -> bool:
    first, rest = cells[0], "".join(cells[1:])
    if TOTAL.fullmatch(first):
        return not re.search(r"[^\W\d]", rest)
    is_alone = is_wide and len(cells) == 1 and "@" not in first
    return is_alone or (not rest and bool(NOTE.match(first)))


def map_columns(table: HeadedTable, kind: Kind, choices: Choices, findings: Findings) -> Listing:
    """The organizer's choices, and for the rest whatever the headings make plain."""
    chosen = {name: wanted for name in FIELDS[kind] if (wanted := choices.column_for(name))}
    columns = {
        name: pick(wanted, table.headings, choices.option_for(name))
        for name, wanted in chosen.items()
        if wanted.lower() != NO_COLUMN
    }
    for name, field in FIELDS[kind].items():
        if name in chosen:
            continue
        free = {
            c: text for c, text in enumerate(table.headings) if text and c not in columns.values()
        }
        fitting = ([c for c in free if says(free[c], pattern)] for pattern in field.headings)
        if found := next(filter(None, fitting), None):
            columns[name] = found[0]
            if len(found) > 1:
                problem = _("{field} could be any of the columns {names}. Choose with {option}.")
                names, option = listed(free[c] for c in found), choices.option_for(name)
                findings.problems.append(
                    problem.format(field=field.label, names=names, option=option)
                )
    return Listing(kind, table, {name: columns[name] for name in FIELDS[kind] if name in columns})


def require_columns(listing: Listing, choices: Choices) -> None:
    problem = _("No column is known to hold “{field}”. Name it with {option}.")
    if problems := [
        problem.format(field=field.label, option=choices.option_for(name))
        for name, field in FIELDS[listing.kind].items()
        if field.required and name not in listing.columns
    ]:
        row, names = listing.table.header.number, listed(filter(None, listing.table.headings))
        found = _("The headings were read from row {row}: {names}.").format(row=row, names=names)
        unheaded = _("The file has no headings, so give each column's number.")
        raise BadFile([*problems, found if row else str(unheaded)])
