"""The columns that each kind of list may have, and their matching to a table's headings."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.headings import heading_matches
from evenhand.core.tabular.mapping import ColumnSpec, MappedTable
from evenhand.core.tabular.reader import listed
from evenhand.core.tabular.table import NO_COLUMN, HeadedTable, find_by_name
from judging.scoresheets.headings import (
    ENTRANT,
    HEADINGS,
    JUDGE,
    JUDGE_NAME,
    KEY,
    PROJECT,
    PROJECT_NAME,
)
from judging.scoresheets.options import ReadOptions
from submissions.fields import INPUT_FIELDS, LINK_FIELDS


class FileKind(TextChoices):
    PROJECTS = "projects", _("A list of projects")
    JUDGES = "judges", _("A list of judges")
    TEAMS = "teams", _("A list of teams")
    SCORES = "scores", _("A score sheet")
    COMPARISONS = "comparisons", _("Pairwise comparisons")
    RANKINGS = "rankings", _("Judges' ordered lists")


LINK = "(url|link)s?"
SYNONYMS = {"project": PROJECT, "project_name": PROJECT_NAME, "link": LINK}
EMAIL = r"(\w+ ){0,3}e? ?mail( address)?|address"
TEAM = f"{ENTRANT}( name)?|(what is )?your team( s)? name|group"
MEMBERS = "(team )?(member|participant|author)s( e ?mails| names)?"
NAME_PARTS = {
    "first_name": ColumnSpec(_("First name"), "(first|given) ?name"),
    "last_name": ColumnSpec(_("Last name"), "(last|family) ?name|surname"),
}


def _declared(*names: str) -> dict[str, ColumnSpec]:
    """Return the columns of these fields of a project, as submissions.fields declares them."""
    columns = {}
    for field in map(INPUT_FIELDS.__getitem__, names):
        patterns = (heading.format(**SYNONYMS) for heading in field.headings)
        columns[field.name] = ColumnSpec(field.column_label, *patterns, required=field.required)
    return columns


FIELDS = {
    FileKind.PROJECTS: {
        "id": ColumnSpec(_("Id"), f"{PROJECT} {KEY}|id|ref|reference"),
        **_declared("title", "summary", "description"),
        "table": ColumnSpec(
            _("Table"), f"(table|booth)( {KEY})?|location", r".*\b(table|booth) (number|no)\b.*"
        ),
        **_declared("prizes"),
        "prize": ColumnSpec(_("Prize, with a row for each"), "opt in prize"),
        **_declared("track"),
        "team": ColumnSpec(_("Team"), TEAM),
        "members": ColumnSpec(_("Members"), MEMBERS),
        "email": ColumnSpec(_("A member's address"), "(contact )?e ?mail( address)?"),
        "member_count": ColumnSpec(_("Further members, counted"), "additional team member count"),
        "page": ColumnSpec(_("Its page"), f"(submission|devpost) {LINK}", f"({PROJECT} )?{LINK}"),
        **_declared(*LINK_FIELDS, *INPUT_FIELDS),  # Those named above keep their places.
        "status": ColumnSpec(_("Status"), f"{PROJECT} status", "status|active"),
        "submitted_at": ColumnSpec(
            _("Submitted"), f"({PROJECT} )?submitted( at| on)?|timestamp", f"{PROJECT} created at"
        ),
    },
    FileKind.JUDGES: {
        "email": ColumnSpec(_("Address"), EMAIL, r".*\be? ?mail\b.*"),
        "id": ColumnSpec(_("Id"), f"{JUDGE} id|id"),
        "name": ColumnSpec(_("Name"), f"(full |{JUDGE}( s)? )?name", JUDGE),
        **NAME_PARTS,
        "tracks": ColumnSpec(_("Tracks"), r".*\b(tracks?|categor(y|ies))\b.*"),
        "capacity": ColumnSpec(_("Capacity"), r".*\b(capacity|max|maximum|limit)\b.*"),
    },
    FileKind.TEAMS: {
        "id": ColumnSpec(_("Id"), f"{ENTRANT} {KEY}"),
        "team": ColumnSpec(_("Team"), TEAM, "name", required=True),
        "members": ColumnSpec(_("Members"), MEMBERS),
        "email": ColumnSpec(_("A member's address"), "((member|participant) )?e ?mail( address)?"),
        "name": ColumnSpec(
            _("A member's name"), "((full|member|participant) )?name|member|participant"
        ),
        **NAME_PARTS,
    },
    FileKind.COMPARISONS: {
        "judge": ColumnSpec(_("Judge"), *HEADINGS["judge"], "voter", required=True),
        "winner": ColumnSpec(_("Winner"), f"(winner|preferred|better)( {KEY})?", required=True),
        "loser": ColumnSpec(_("Loser"), f"(loser|worse)( {KEY})?", required=True),
        "time": ColumnSpec(_("Time"), "time|timestamp|made at"),
        "weight": ColumnSpec(_("Weight"), "weight"),
        "standing": ColumnSpec(_("Whether it counts"), "standing"),
        "judge_name": ColumnSpec(_("Judge's name"), JUDGE_NAME),
        "winner_title": ColumnSpec(_("Winner's title"), "winner (title|name)"),
        "loser_title": ColumnSpec(_("Loser's title"), "loser (title|name)"),
    },
    FileKind.RANKINGS: {
        "judge": ColumnSpec(_("Judge"), "name", *HEADINGS["judge"], required=True),
        "ranked": ColumnSpec(_("Tables, best first"), "ranked", required=True),
    },
}


def map_columns(
    table: HeadedTable, kind: FileKind, options: ReadOptions, findings: Findings
) -> MappedTable:
    """Find each field's column: as the organizer chose, or else as the headings make plain."""
    fields = FIELDS[kind]
    chosen = {name: wanted for name in fields if (wanted := options.column_for(name))}
    columns = {
        name: find_by_name(wanted, table.headings, options.option_for(name))
        for name, wanted in chosen.items()
        if wanted.lower() != NO_COLUMN
    }
    for name, field in fields.items():
        if name in chosen:
            continue
        free = {
            c: text for c, text in enumerate(table.headings) if text and c not in columns.values()
        }
        fitting = (
            [c for c in free if heading_matches(free[c], pattern)] for pattern in field.headings
        )
        if found := next(filter(None, fitting), None):
            columns[name] = found[0]
            if len(found) > 1:
                problem = _("{field} could be any of the columns {names}. Choose with {option}.")
                names, option = listed(free[c] for c in found), options.option_for(name)
                findings.problems.append(
                    problem.format(field=field.label, names=names, option=option)
                )
    return MappedTable(fields, table, {name: columns[name] for name in fields if name in columns})


def require_columns(listing: MappedTable, options: ReadOptions) -> None:
    problem = _("No column is known to hold “{field}”. Name it with {option}.")
    if problems := [
        problem.format(field=field.label, option=options.option_for(name))
        for name, field in listing.fields.items()
        if field.required and name not in listing.columns
    ]:
        row, names = listing.table.header.number, listed(filter(None, listing.table.headings))
        found = _("The headings were read from row {row}: {names}.").format(row=row, names=names)
        unheaded = _("The file has no headings, so give each column's number.")
        raise BadFile([*problems, found if row else str(unheaded)])
