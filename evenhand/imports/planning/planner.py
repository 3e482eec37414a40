"""One batch's plan, part by part."""

from collections import defaultdict
from collections.abc import Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.imports.batch import Batch, ImportedPerson, ImportedProject
from evenhand.imports.options import Options
from evenhand.imports.planning.catalogue import CataloguePlanner, fallback_track
from evenhand.imports.planning.clashes import settle_clashes
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.finding import find_projects
from evenhand.imports.planning.judges import JudgePlanner
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.projects import PlannedProject, ProjectPlanner
from evenhand.imports.planning.rounds import plan_round
from evenhand.imports.planning.teams import TeamPlanner
from evenhand.imports.planning.verdicts import VerdictPlanner
from evenhand.imports.reading.projects import DEVPOST_ID
from evenhand.imports.report import ChangeKind, Thing
from events.access import Access
from events.models import Person, Track


def make_plan(
    access: Access, batch: Batch, options: Options, *, is_new_event: bool = False
) -> ImportPlan:
    """Reads the event, and writes nothing."""
    plan, stock = (
        ImportPlan(access, batch.findings, is_new_event=is_new_event),
        ExistingRows(access.event),
    )
    tracks = CataloguePlanner(plan, Track, Thing.TRACKS)
    tracks.declare(batch.tracks)
    entries = _plan_entries(plan, stock, tracks, batch, options)
    if not tracks.rows and not any(
        judge.tracks for judge in batch.judges if not batch.tracks_may_be_prizes
    ):
        fallback_track(tracks)
    planner = JudgePlanner(plan, stock, tracks, batch, options)
    judges = planner.plan_judges(_tracks_seen(batch, entries)) if batch.judges else {}
    if not tracks.rows:
        fallback_track(tracks)
    if (added := plan.added(Track)) and not batch.judges and stock.judges:
        warning = _("No judge covers the new tracks {names} yet. Give them some under People.")
        plan.warn(warning.format(names=listed(track.name for track in added)))
    if batch.numbered and not options.confirm_order:
        _ask_about_order(plan, batch, judges, entries)
    verdicts = VerdictPlanner(plan, judges, entries)
    verdicts.plan_conflicts(batch.conflicts)
    batch = verdicts.without_strays(batch)
    if (batch.reviews or batch.comparisons) and (target := plan_round(plan, batch, options.round)):
        if batch.reviews:
            verdicts.plan_reviews(batch.reviews, target)
        else:
            verdicts.plan_comparisons(batch, target)
    return plan


def _plan_entries(
    plan: ImportPlan,
    stock: ExistingRows,
    tracks: CataloguePlanner[Track],
    batch: Batch,
    options: Options,
) -> dict[ImportedProject, PlannedProject]:
    found = find_projects(plan, stock, batch.projects, add_missing=options.add_missing)
    shown = {row: project for row, project in found.items() if not row.is_hidden}
    teams = TeamPlanner(plan, stock).plan_teams(batch.teams, shown)
    planner = ProjectPlanner(plan, stock, tracks)
    entries = planner.plan_projects(shown, teams) if shown or teams else {}
    for row, project in found.items():
        if row.is_hidden:
            gone = project and planner.withdraw(project, _("It was hidden in an imported file."))
            why = (
                _("Hidden in the file, and so withdrawn here") if gone else _("Hidden in the file")
            )
            plan.tell(
                Thing.PROJECTS, ChangeKind.CHANGED if gone else ChangeKind.SKIPPED, row.title, why
            )
            plan.warn(
                _("Row {row}: {title} is hidden, and is left out.").format(
                    row=row.number, title=quoted(row.title)
                )
            )
    for draft in batch.drafts:
        plan.tell(Thing.PROJECTS, ChangeKind.SKIPPED, draft, _("A draft, never submitted"))
    settle_clashes(plan, stock, entries)
    trackless = [row.title for row, project in shown.items() if not (project or row.track)]
    if trackless and len(tracks.rows) > 1:
        warning = _("No track is given for {titles}, which go into {track}.")
        plan.warn(warning.format(titles=listed(trackless), track=quoted(_("General"))))
    ids = {row.id for row in batch.projects}
    if any(key.startswith(DEVPOST_ID) for key in ids) and (
        absent := [
            project.latest.title
            for project in stock.projects
            if project.external_id.startswith(DEVPOST_ID) and project.external_id not in ids
        ]
    ):
        warning = _("{titles} came from Devpost earlier, and is not in this file. It is kept.")
        plan.warn(warning.format(titles=listed(absent)))
    return entries


def _tracks_seen(
    batch: Batch, entries: Mapping[ImportedProject, PlannedProject]
) -> dict[ImportedPerson, list[Track]]:
    seen = defaultdict(list)
    verdicts = [(row.judge, row.project) for row in batch.reviews]
    verdicts += [(row.judge, side) for row in batch.comparisons for side in (row.winner, row.loser)]
    for judge, project in verdicts:
        if project in entries:
            seen[judge].append(entries[project].project.track)
    return seen


def _ask_about_order(
    plan: ImportPlan,
    batch: Batch,
    judges: Mapping[ImportedPerson, Person],
    entries: Mapping[ImportedProject, PlannedProject],
) -> None:
    def pairs(names: Mapping[str, str]) -> str:
        # One row too many or too few shifts all that follow, so the last are the better check.
        in_order = sorted(names, key=int)
        return listed(f"{number} = {names[number]}" for number in in_order[:3] + in_order[3:][-3:])

    if judges and entries:
        problem = _(
            "Gavel's ids are in none of its other files, and are taken to follow the order of the "
            "uploads. Projects: {projects}. Judges: {judges}. Check that against Gavel's admin "
            "page, then give --confirm-order."
        )
        titles = {batch.numbered[row]: entry.version.title for row, entry in entries.items()}
        names = {batch.numbered[row]: str(judge) for row, judge in judges.items()}
        plan.ask(problem.format(projects=pairs(titles), judges=pairs(names)))
