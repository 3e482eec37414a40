"""Matching of a file's rows to the event's projects."""

from collections import Counter

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedProject
from evenhand.imports.planning.matching import Keys, by_position, compound_key, match_rows
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.report import ItemType
from submissions.models import Project


def match_projects(plan: ImportPlan) -> dict[ImportedProject, Project | None]:
    """Return the rows that can be used, each with its project or, if it is new, None."""
    rows, existing = plan.batch.projects, plan.existing
    if not rows:
        return {}
    mentions = rows[0].is_mention
    matches, ambiguous = match_rows(
        ((row, _mention_keys(row) if mentions else _listed_keys(row)) for row in rows),
        ((p, _stored_keys(p, existing.table(p), mentions=mentions)) for p in existing.projects),
    )
    ids = Counter(row.id for row in rows if row.id)
    usable: dict[ImportedProject, Project | None] = {}
    for row in rows:
        project = by_position(row.position, existing.projects) if row.position else matches.get(row)
        is_missing = mentions and not project
        if row in ambiguous or ids[row.id] > 1:
            problem = _("{name} could be more than one of the event's projects. Give it its id.")
        elif project and mentions and _contradicts(row, project, existing.table(project)):
            problem = _("{name} is at table {table} in the file, where the event has {other}.")
        elif is_missing and row.position:
            problem = _(
                "The event has fewer projects than the file has numbers. Import the items that "
                "were uploaded to Gavel first, or give that file with --project-list."
            )
        elif is_missing and existing.projects and not plan.options.add_missing:
            problem = _("The event has no project {name}. --add-missing would add it.")
        else:
            usable[row] = project
            continue
        title = title_of(row)
        plan.report.invalid(
            problem, name=quoted(title), table=row.table, other=quoted(str(project))
        )
        plan.report.skipped(ItemType.PROJECTS, title, _("Not found for certain"))
    return usable


def title_of(row: ImportedProject) -> str:
    return row.title or row.id or _placeholder_title(row.table or "")


def _placeholder_title(table: str) -> str:
    """Return the title of a project that a score sheet knew only by its table."""
    return _("Table %s") % table


def _listed_keys(row: ImportedProject) -> Keys:
    # A row with an id is never taken for another project, since two may share a title.
    title, team = "" if row.id else fold(row.title), fold(row.team.name)
    table, text = (
        fold(row.table or ""),
        row.content.get("summary") or row.content.get("description"),
    )
    return (row.id, *_title_keys(title, team, table, text), "" if team else title, title, table)


def _title_keys(title: str, team: str, table: str, text: str | None) -> Keys:
    return [compound_key(title, *more) for more in ([team, table], [team], [text], [table])]


def _mention_keys(row: ImportedProject) -> Keys:
    if row.position:
        return ("",) * 5
    title, table = fold(row.title), fold(row.table or "")
    return (row.id or row.title, compound_key(title, table), table, title or fold(row.id), title)


def _stored_keys(project: Project, label: str, *, mentions: bool) -> Keys:
    version, key = project.latest, project.external_id
    title, team, table = fold(version.title), fold(project.team.name), fold(label)
    if mentions and project.duplicate_of_id:  # It shares its title with the project that stands.
        return (key, "", "", "", "")
    if mentions:
        return (key, compound_key(title, table), title and table, title, title and team)
    by_title = _title_keys(title, team, table, version.summary or version.description)
    is_untitled = version.title == _placeholder_title(label)
    return (key, *by_title, title, title if team == title else "", table if is_untitled else "")


def _contradicts(row: ImportedProject, project: Project, table: str) -> bool:
    """Return whether the row's name disagrees with that of the project at its table."""
    names = {fold(project.latest.title), fold(project.team.name)}
    is_named = project.latest.title != _placeholder_title(table)
    return bool(row.table and row.title and is_named and fold(row.title) not in names)
