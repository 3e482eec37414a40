"""Merges a file's duplicate projects, and warns of shared titles and tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.projects import PlannedProject, PlannedProjects
from submissions.duplicates import DuplicateCandidate, find_duplicates
from submissions.models import Project, Ruling, Status


def plan_duplicates(plan: ImportPlan, planned: PlannedProjects) -> None:
    rows = {row: entry for row, entry in planned.items() if not row.is_mention}
    if not rows:
        return
    ours, existing = {entry.project.external_id: entry for entry in rows.values()}, plan.existing
    others = {
        p.external_id: PlannedProject(p, p.latest, existing.table(p)) for p in existing.projects
    }
    in_judging = {
        key: entry
        for key, entry in (others | ours).items()
        if entry.project.status == Status.SUBMITTED and not entry.project.duplicate_of_id
    }
    for key in _merge_copies(plan, in_judging, rows):
        del in_judging[key]

    def sharing(value: Callable[[PlannedProject], str]) -> Iterator[list[PlannedProject]]:
        groups = defaultdict(list)
        for entry in in_judging.values():
            groups[fold(value(entry))].append(entry)
        for shared, group in groups.items():
            if shared and len(group) > 1 and any(e.project.external_id in ours for e in group):
                yield group

    for group in sharing(lambda entry: entry.version.title):
        warning = _("{count} different teams have a project called {title}. All are kept.")
        plan.report.warn(warning, count=len(group), title=quoted(group[0].version.title))
    for group in sharing(lambda entry: entry.table):
        warning = _("Table {table} is claimed by {count} projects: {titles}.")
        titles = listed(entry.version.title for entry in group)
        plan.report.warn(warning, table=group[0].table, count=len(group), titles=titles)
    if tableless := [e.version.title for row, e in rows.items() if row.table == e.table == ""]:
        plan.report.warn(_("No table is given for {titles}."), titles=listed(tableless))


def _merge_copies(
    plan: ImportPlan, in_judging: Mapping[str, PlannedProject], rows: PlannedProjects
) -> list[str]:
    """Merge only the copies that are new, so that a reversed merge stays reversed."""
    names = {e.project.external_id: row.id or _("Row %d") % row.number for row, e in rows.items()}
    copies = find_duplicates(
        DuplicateCandidate(names.get(key, key), p.team.external_id, v.title, p.submitted_at)
        for key, (p, v, _table) in in_judging.items()
    )
    projects = {names.get(key, key): entry.project for key, entry in in_judging.items()}
    merged = {copy: first for copy, first in copies.items() if not projects[copy].pk}
    reason = _("The same team sent in the same title twice.")
    warning = _("{copy} repeats {first} (same team and title). Both are kept, and ranked as one.")
    for copy, first in merged.items():
        pair = {"project": projects[copy], "other": projects[first]}
        plan.add(Ruling(event=plan.event, kind=Ruling.Kind.MERGE, reason=reason, **pair))
        plan.report.warn(warning, copy=copy, first=first)

    def link(log: object) -> None:
        for copy, first in merged.items():
            projects[copy].duplicate_of = projects[first]
        Project.objects.bulk_update([projects[copy] for copy in merged], ["duplicate_of"], 500)

    plan.after_save.append(link)
    return [projects[copy].external_id for copy in merged]
