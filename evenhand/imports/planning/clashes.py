"""Projects that share a title or a table, once the file is in."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedProject
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.projects import PlannedProject
from submissions import duplicates
from submissions.models import Project, Ruling, Status


def settle_clashes(
    plan: ImportPlan, stock: ExistingRows, entries: Mapping[ImportedProject, PlannedProject]
) -> None:
    rows = {row: entry for row, entry in entries.items() if not row.is_mention}
    if not rows:
        return
    ours = {entry.project.external_id: entry for entry in rows.values()}
    others = {p.external_id: PlannedProject(p, p.latest, stock.table(p)) for p in stock.projects}
    standing = {
        key: entry
        for key, entry in (others | ours).items()
        if entry.project.status == Status.SUBMITTED and not entry.project.duplicate_of_id
    }
    for key in _merge_copies(plan, standing, rows):
        del standing[key]

    def sharing(mark: Callable[[PlannedProject], str]) -> Iterator[list[PlannedProject]]:
        groups = defaultdict(list)
        for entry in standing.values():
            groups[fold(mark(entry))].append(entry)
        for shared, group in groups.items():
            if shared and len(group) > 1 and any(e.project.external_id in ours for e in group):
                yield group

    for group in sharing(lambda entry: entry.version.title):
        warning = _("{count} different teams have a project called {title}. All are kept.")
        plan.warn(warning.format(count=len(group), title=quoted(group[0].version.title)))
    for group in sharing(lambda entry: entry.table):
        warning = _("Table {table} is claimed by {count} projects: {titles}.")
        titles = listed(entry.version.title for entry in group)
        plan.warn(warning.format(table=group[0].table, count=len(group), titles=titles))
    unseated = [
        entry.version.title for row, entry in rows.items() if row.table == entry.table == ""
    ]
    if unseated:
        plan.warn(_("No table is given for {titles}.").format(titles=listed(unseated)))


def _merge_copies(
    plan: ImportPlan,
    standing: Mapping[str, PlannedProject],
    rows: Mapping[ImportedProject, PlannedProject],
) -> list[str]:
    """Only new projects, so that a merge which the organizer has reversed stays reversed."""
    names = {
        entry.project.external_id: row.id or _("Row %d") % row.number for row, entry in rows.items()
    }
    copies = duplicates.find_duplicates(
        duplicates.DuplicateCandidate(
            names.get(key, key), p.team.external_id, v.title, p.submitted_at
        )
        for key, (p, v, _table) in standing.items()
    )
    projects = {names.get(key, key): entry.project for key, entry in standing.items()}
    merged = {copy: first for copy, first in copies.items() if not projects[copy].pk}
    for copy, first in merged.items():
        ruling = Ruling(event=plan.event, kind=Ruling.Kind.MERGE, project=projects[copy])
        ruling.other, ruling.reason = (
            projects[first],
            _("The same team sent in the same title twice."),
        )
        plan.add(ruling)
        warning = _(
            "{copy} repeats {first} (same team and title). Both are kept, and ranked as one."
        )
        plan.warn(warning.format(copy=copy, first=first))

    def link(log: object) -> None:
        for copy, first in merged.items():
            projects[copy].duplicate_of = projects[first]
        Project.objects.bulk_update([projects[copy] for copy in merged], ["duplicate_of"], 500)

    plan.afterwards.append(link)
    return [projects[copy].external_id for copy in merged]
