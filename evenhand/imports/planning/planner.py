"""Makes a batch's plan: tracks, teams and projects, then judges, then their reviews."""

from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.imports.batch import Batch, ImportedPerson
from evenhand.imports.options import ImportOptions
from evenhand.imports.planning.catalogue import CataloguePlanner, default_track
from evenhand.imports.planning.duplicates import plan_duplicates
from evenhand.imports.planning.judges import JudgePlanner, PlannedJudges
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.project_matching import match_projects
from evenhand.imports.planning.projects import PlannedProjects, ProjectPlanner
from evenhand.imports.planning.reviews import ReviewPlanner
from evenhand.imports.planning.teams import TeamPlanner
from evenhand.imports.reading.projects import DEVPOST_ID
from evenhand.imports.report import ItemType
from events.access import Access
from events.models import Track
from events.selectors import judges_of_all
from events.services.people import give_tracks
from judging.models import Round


def make_plan(
    access: Access, batch: Batch, options: ImportOptions, first_round: Round | None
) -> ImportPlan:
    """Compare the batch with the event, and return the writes that it needs. Nothing is saved."""
    batch = replace(batch, findings=deepcopy(batch.findings))  # It may be planned again.
    plan = ImportPlan(access, batch, options, first_round)
    tracks = CataloguePlanner(plan, Track, ItemType.TRACKS)
    tracks.declare(batch.tracks)
    projects = _plan_projects(plan, tracks)
    judges_name_tracks = not batch.tracks_may_be_prizes and any(j.tracks for j in batch.judges)
    if not (tracks.rows or judges_name_tracks):
        default_track(tracks)
    judged = _judged_tracks(batch, projects)
    judges = JudgePlanner(plan, tracks).plan_judges(judged) if batch.judges else {}
    if not tracks.rows:
        default_track(tracks)
    if added := plan.added(Track):
        _plan_coverage(plan, added, judges)
    if batch.gavel_ids and judges and projects and not options.confirm_order:
        _ask_about_order(plan, judges, projects)
    ReviewPlanner(plan, judges, projects).plan_all()
    return plan


def _plan_coverage(plan: ImportPlan, added: list[Track], listed_judges: PlannedJudges) -> None:
    """Give new tracks to those who judge every track, unless the file says which are theirs."""
    given = {judge.pk for row, judge in listed_judges.items() if row.tracks is not None}
    judges = [j for j in judges_of_all(plan.event.tracks.all()) if j.pk not in given]
    names = listed(track.name for track in added)
    if judges:
        plan.after_save.append(lambda log: give_tracks(log, plan.event, judges, added))
        warning = _("{judges} judge every track, and so also get the new tracks {names}.")
        plan.report.warn(warning, judges=listed(map(str, judges)), names=names)
    elif plan.existing.judges and not listed_judges:
        warning = _("No judge covers the new tracks {names} yet. Give them some under People.")
        plan.report.warn(warning, names=names)


def _plan_projects(plan: ImportPlan, tracks: CataloguePlanner[Track]) -> PlannedProjects:
    matches, report = match_projects(plan), plan.report
    shown = {row: project for row, project in matches.items() if not row.is_hidden}
    teams, planner = TeamPlanner(plan).plan_teams(shown), ProjectPlanner(plan, tracks)
    planned = planner.plan_projects(shown, teams) if shown or teams else {}
    for row, project in matches.items():
        if row.is_hidden:
            planner.plan_hidden(row, project)
    for draft in plan.batch.drafts:
        report.skipped(ItemType.PROJECTS, draft, _("A draft, never submitted"))
    plan_duplicates(plan, planned)
    trackless = [row.title for row, project in shown.items() if not (project or row.track)]
    if trackless and len(tracks.rows) > 1:
        warning = _("No track is given for {titles}, which go into {track}.")
        report.warn(warning, titles=listed(trackless), track=quoted(_("General")))
    if ids := {row.id for row in plan.batch.projects if row.id.startswith(DEVPOST_ID)}:
        earlier = (p for p in plan.existing.projects if p.external_id.startswith(DEVPOST_ID))
        if absent := [p.latest.title for p in earlier if p.external_id not in ids]:
            warning = _("{titles} came from Devpost earlier, and is not in this file. It is kept.")
            report.warn(warning, titles=listed(absent))
    return planned


def _judged_tracks(batch: Batch, projects: PlannedProjects) -> dict[ImportedPerson, list[Track]]:
    tracks = defaultdict(list)
    judged = [(row.judge, row.project) for row in batch.reviews]
    judged += [(row.judge, side) for row in batch.comparisons for side in (row.winner, row.loser)]
    for judge, project in judged:
        if project in projects:
            tracks[judge].append(projects[project].project.track)
    return tracks


def _ask_about_order(plan: ImportPlan, judges: PlannedJudges, projects: PlannedProjects) -> None:
    def pairs(names: Mapping[str, str]) -> str:
        # One row too many or too few shifts all that follow, so the last are the better check.
        in_order = sorted(names, key=int)
        return listed(f"{number} = {names[number]}" for number in in_order[:3] + in_order[3:][-3:])

    problem = _(
        "Gavel's ids are in none of its other files, and are taken to follow the order of the "
        "uploads. Projects: {projects}. Judges: {judges}. Check that against Gavel's admin "
        "page, then give --confirm-order."
    )
    titles = {plan.batch.gavel_ids[row]: entry.version.title for row, entry in projects.items()}
    names = {plan.batch.gavel_ids[row]: str(judge) for row, judge in judges.items()}
    plan.report.ask(problem, projects=pairs(titles), judges=pairs(names))
