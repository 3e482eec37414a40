"""The columns that each kind of file may have, and the headings by which they are known."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from evenhand.core.tabular.headings import ENTRANT, JUDGE, KEY, PROJECT, having
from evenhand.core.tabular.mapping import ColumnSpec
from judging.scoresheets.cells import mostly_marks
from submissions.fields import INPUT_FIELDS, LINK_FIELDS


class FileKind(TextChoices):
    PROJECTS = "projects", _("A list of projects")
    JUDGES = "judges", _("A list of judges")
    TEAMS = "teams", _("A list of teams")
    SCORES = "scores", _("A score sheet")
    COMPARISONS = "comparisons", _("Pairwise comparisons")
    RANKINGS = "rankings", _("Judges' ordered lists")


def _named(thing: str, word: str) -> str:
    """Return a pattern for "judge name", "judge's name", "name of the judge" and "name, judge"."""
    return f"{thing}( s)? {word}|{word}( of| of the)? {thing}"


def _is_filled(cells: list[str]) -> bool:
    # Microsoft Forms has an Email column even when it collects no addresses.
    return bool(set(cells) - {"", "anonymous"})


def _is_text(cells: list[str]) -> bool:
    return any(cells) and not mostly_marks(cells)


def _is_one_judge(cells: list[str]) -> bool:
    return _is_filled(cells) and 2 * sum(";" in cell for cell in cells) <= len(cells)


def _are_links(cells: list[str]) -> bool:
    return 2 * sum("." in cell for cell in cells) >= sum(map(bool, cells))


LINK = "(url|link)s?"
JUDGE_NAME = f"{_named(JUDGE, '(full )?name')}|(what is )?your( full)? name"
PROJECT_NAME = f"{PROJECT}|{_named(PROJECT, '(name|title)')}|title"
SYNONYMS = {"project": PROJECT, "project_name": PROJECT_NAME, "link": LINK}
EMAIL = "e ?mail( address)?"
TEAM = (f"{ENTRANT} name|(what is )?your team( s)? name", f"{ENTRANT}|group")
MEMBERS = "(team )?(member|participant|author|presenter|student)s( e ?mails| names)?"
MEMBER = (
    r"(?P<who>submitter|captain|(team )?lead(er)?|(team ?)?(member|mate) \d+"
    r"|(student|presenter|author)( \d+)?)( s)?"
    rf"( (?P<part>first name|last name|screen name|(full )?name|{EMAIL}))?"
)
TABLE = f"(table|booth|stand)( {KEY})?"
DIVISION = "track|division|category|class|league|bracket|section|level|age group"
CRITERION = "criterion|criteria|question|dimension|aspect|metric|rubric|category"
NAME_PARTS = {
    "first_name": ColumnSpec(_("First name"), f"({JUDGE} )?(first|given|fore)( ?name)?"),
    "last_name": ColumnSpec(_("Last name"), f"({JUDGE} )?(last|family|sur)( ?name)?"),
}
# People misspell a name more often than an address or a number, so those identify.
JUDGE_COLUMN = (
    *(_named(JUDGE, KEY), f"{JUDGE}( s)? {EMAIL}", JUDGE, f"(your )?{EMAIL}|user ?name"),
    *(
        JUDGE_NAME,
        f"{JUDGE} initials|(judged|scored|reviewed|rated) by|voter",
        f".* {JUDGE} (name|{KEY})",
    ),
)
PROJECT_COLUMN = (
    *(f"{_named(PROJECT, KEY)}|ref|reference", TABLE, _named(ENTRANT, KEY), PROJECT, PROJECT_NAME),
    f"{ENTRANT}( name)?",
    rf"(which|what|select|choose) (\w+ ){{0,2}}({PROJECT}|{ENTRANT}|table)\b.*",
    f".* ({PROJECT}|{ENTRANT}) ({KEY}|name|title)",
    "(student|presenter)( name)?",
)
WINNER = rf"(?!.*\bnot\b)(\w+ )?(winner|winning|won|preferred|chosen|better)( {KEY}| {PROJECT})?"
LOSER = rf"(\w+ )?(loser|losing|lost|not (preferred|chosen)|worse)( {KEY}| {PROJECT})?"
GROUPS = ("scores", "notes")  # Fields of several columns, which are not chosen one by one.


def _declared(*names: str) -> dict[str, ColumnSpec]:
    """Return the columns of these fields of a project, as submissions.fields declares them."""
    return {
        field.name: ColumnSpec(
            field.column_label,
            *(heading.format(**SYNONYMS) for heading in field.headings),
            required=field.required,
            holds=_are_links if field.name in LINK_FIELDS else bool,
        )
        for field in map(INPUT_FIELDS.__getitem__, names)
    }


FIELDS = {
    FileKind.SCORES: {
        "judge": ColumnSpec(_("Judge"), *JUDGE_COLUMN, is_key=True, holds=_is_one_judge),
        "project": ColumnSpec(_("Project"), *PROJECT_COLUMN, is_key=True, holds=_is_filled),
        "title": ColumnSpec(
            _("Title"), "title", PROJECT_NAME, f"{ENTRANT} name", is_key=True, holds=_is_text
        ),
        "judge_name": ColumnSpec(_("Judge's name"), JUDGE_NAME, JUDGE, is_key=True, holds=_is_text),
        "track": ColumnSpec(_("Track"), "track name", "track", "category", holds=any),
        "division": ColumnSpec(_("Division")),
        "criterion": ColumnSpec(_("Criterion")),
        "excluded": ColumnSpec(_("Excluded"), "(is )?excluded"),
        "duplicate_of": ColumnSpec(_("Duplicate of"), "duplicate of"),
        "scores": ColumnSpec(_("Marks")),
        "notes": ColumnSpec(_("Comments")),
    },
    FileKind.PROJECTS: {
        "id": ColumnSpec(_("Id"), f"{_named(PROJECT, KEY)}|id|ref|reference"),
        **_declared("title", "summary", "description"),
        "table": ColumnSpec(_("Table"), f"{TABLE}|location", having("(table|booth) (number|no)")),
        **_declared("prizes"),
        "prize": ColumnSpec(_("Prize, with a row for each"), "opt in prize"),
        **_declared("track"),
        "team": ColumnSpec(_("Team"), *TEAM),
        "members": ColumnSpec(_("Members"), MEMBERS),
        "email": ColumnSpec(_("A member's address"), f"(contact |applicant )?{EMAIL}"),
        "name": ColumnSpec(_("A member's name"), "(full|contact|applicant) name", "name"),
        **NAME_PARTS,
        "member_count": ColumnSpec(_("Further members, counted"), "additional team member count"),
        "page": ColumnSpec(_("Its page"), f"(submission|devpost) {LINK}", f"({PROJECT} )?{LINK}"),
        **_declared(*LINK_FIELDS, *INPUT_FIELDS),  # Those named above keep their places.
        "status": ColumnSpec(_("Status"), f"{PROJECT} status", "status|active"),
        "submitted_at": ColumnSpec(
            _("Submitted"), f"({PROJECT} )?submitted( at| on)?|timestamp", f"{PROJECT} created at"
        ),
    },
    FileKind.JUDGES: {
        "email": ColumnSpec(_("Address"), rf"(\w+ ){{0,3}}{EMAIL}|address", having("e?mail")),
        "name": ColumnSpec(_("Name"), f"(full )?name|{JUDGE_NAME}", JUDGE, holds=_is_text),
        "id": ColumnSpec(_("Id"), f"{_named(JUDGE, '(id|number|no)')}|id"),
        **NAME_PARTS,
        "tracks": ColumnSpec(_("Tracks"), having("tracks?|categor(y|ies)")),
        "capacity": ColumnSpec(_("Capacity"), having("capacity|max|maximum|limit")),
    },
    FileKind.TEAMS: {
        "id": ColumnSpec(_("Id"), f"{ENTRANT} {KEY}"),
        "team": ColumnSpec(_("Team"), *TEAM, "name", required=True),
        "members": ColumnSpec(_("Members"), MEMBERS),
        "email": ColumnSpec(_("A member's address"), f"((member|participant) )?{EMAIL}"),
        "name": ColumnSpec(
            _("A member's name"), "((full|member|participant) )?name|member|participant"
        ),
        **NAME_PARTS,
    },
    FileKind.COMPARISONS: {
        "judge": ColumnSpec(_("Judge"), *JUDGE_COLUMN, required=True),
        "winner": ColumnSpec(_("Winner"), WINNER, required=True),
        "loser": ColumnSpec(_("Loser"), LOSER, required=True),
        "time": ColumnSpec(_("Time"), "time|timestamp|made at"),
        "weight": ColumnSpec(_("Weight"), "weight"),
        "standing": ColumnSpec(_("Whether it counts"), "standing"),
        "judge_name": ColumnSpec(_("Judge's name"), JUDGE_NAME),
        "winner_title": ColumnSpec(_("Winner's title"), "winner (title|name)"),
        "loser_title": ColumnSpec(_("Loser's title"), "loser (title|name)"),
    },
    FileKind.RANKINGS: {
        "judge": ColumnSpec(_("Judge"), "name", *JUDGE_COLUMN, required=True),
        "ranked": ColumnSpec(_("Tables, best first"), "ranked", required=True),
    },
}
