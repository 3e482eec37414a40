"""Finds the stored project behind each row, and says so where that is not certain."""

from collections import Counter

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedProject
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.matching import Keys, both, by_position, pair_up
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.report import ChangeKind, Thing
from submissions.models import Project


def find_projects(
    plan: ImportPlan, stock: ExistingRows, rows: list[ImportedProject], *, add_missing: bool
) -> dict[ImportedProject, Project | None]:
    """The rows that can be used, each with its project or, if it is to be created, None."""
    if not rows:
        return {}
    mentions = rows[0].is_mention
    found, doubtful = pair_up(
        ((row, _mention_keys(row) if mentions else _listed_keys(row)) for row in rows),
        ((p, _stored_keys(p, stock.table(p), mentions=mentions)) for p in stock.projects),
    )
    ids = Counter(row.id for row in rows if row.id)
    usable: dict[ImportedProject, Project | None] = {}
    for row in rows:
        project = by_position(row.position, stock.projects) if row.position else found.get(row)
        if row in doubtful or ids[row.id] > 1:
            problem = _("{name} could be more than one of the event's projects. Give it its id.")
        elif project and mentions and _contradicts(row, project, stock.table(project)):
            problem = _("{name} is at table {table} in the file, where the event has {other}.")
        elif project or not mentions:
            problem = ""
        elif row.position:
            problem = _(
                "The event has fewer projects than the file has numbers. Import the items that "
                "were uploaded to Gavel first, or give that file with --project-list."
            )
        elif stock.projects and not add_missing:
            problem = _("The event has no project {name}. --add-missing would add it.")
        else:
            problem = ""
        if problem:
            facts = {"table": row.table, "other": quoted(str(project))}
            plan.findings.invalid(problem.format(name=quoted(title_of(row)), **facts))
            plan.tell(Thing.PROJECTS, ChangeKind.SKIPPED, title_of(row), _("Not found for certain"))
        else:
            usable[row] = project
    return usable


def title_of(row: ImportedProject) -> str:
    return row.title or row.id or _stand_in(row.table or "")


def _stand_in(table: str) -> str:
    """The title of a project that a score sheet knew only by its table."""
    return _("Table %s") % table


def _listed_keys(row: ImportedProject) -> Keys:
    # A row with an id is never taken for another project, since two may share a title.
    title, team = "" if row.id else fold(row.title), fold(row.team.name)
    table = fold(row.table or "")
    return (
        row.id,
        both(both(title, team), table),
        both(title, team),
        both(title, row.content.get("summary") or row.content.get("description")),
        both(title, table),
        "" if team else title,
        title,
        table,
    )


def _mention_keys(row: ImportedProject) -> Keys:
    if row.position:
        return ("",) * 5
    title, table = fold(row.title), fold(row.table or "")
    return (row.id or row.title, both(title, table), table, title or fold(row.id), title)


def _stored_keys(project: Project, table: str, *, mentions: bool) -> Keys:
    version, team = project.latest, fold(project.team.name)
    title, is_stand_in, table = fold(version.title), version.title == _stand_in(table), fold(table)
    if mentions:
        # A copy that was merged shares its title with the entry that stands.
        standing = "" if project.duplicate_of_id else title
        return (
            project.external_id,
            both(standing, table),
            standing and table,
            standing,
            standing and team,
        )
    return (
        project.external_id,
        both(both(title, team), table),
        both(title, team),
        both(title, version.summary or version.description),
        both(title, table),
        title,
        title if team == title else "",
        table if is_stand_in else "",
    )


def _contradicts(row: ImportedProject, project: Project, table: str) -> bool:
    """A table and a name that disagree, where either could be the slip."""
    names = {fold(project.latest.title), fold(project.team.name)}
    is_named = project.latest.title != _stand_in(table)
    return bool(row.table and row.title and is_named and fold(row.title) not in names)
