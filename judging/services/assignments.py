from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Q
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.progress import Progress, StepCounter, no_progress
from events.access import Access, Permission
from events.selectors import person
from judging import actions
from judging.access import live_reviews
from judging.conflicts import barred_teams
from judging.engine.allocation import AssignmentPlan, plan_assignments
from judging.models import Review, Round
from judging.modes import require_rubric
from judging.services.planning import Planning, assignment_problems, still_allowed
from judging.services.rounds import changing_round
from judging.workload import Pair, Workload


def preview_assignments(access: Access, workload: Workload) -> AssignmentPlan:
    """Plan the assignments. The plan is seeded, so assigning does just what this showed."""
    access.require(Permission.MANAGE)
    round = workload.round
    require_rubric(round)
    return plan_assignments(workload.rules, wanted=round.baseline, seed=_seed(round))


def assign_reviews(
    access: Access, *, round_id: str, progress: Progress = no_progress
) -> AssignmentPlan:
    """Top every project up to the round's number of reviews, moving nothing."""
    steps, planning = StepCounter(progress, 3), Planning(access, round_id)
    steps.advance()
    plan = preview_assignments(access, planning.workload)
    steps.advance()
    with planning.writing() as (log, workload):
        if workload is not planning.workload:
            plan = _what_is_left(plan, workload)
        _add(log, workload, plan.pairs)
    return plan


def _what_is_left(plan: AssignmentPlan, workload: Workload) -> AssignmentPlan:
    """Return the plan without the pairs that are no longer allowed, or no longer needed."""
    pairs, covered = [], Counter(project for _judge, project in workload.rules.held)
    for judge, project in still_allowed(workload, plan.pairs):
        if covered[project] < workload.round.baseline:
            covered[project] += 1
            pairs.append((judge, project))
    loads = workload.loads() + Counter(judge for judge, _project in pairs)
    return replace(plan, pairs=pairs, loads={judge: loads[judge] for judge in plan.loads})


def assign_by_hand(access: Access, *, round_id: str, pairs: Sequence[Pair]) -> int:
    """Assign all of the pairs or none, and count those that are new."""
    projects = Q(external_id__in={project for _judge, project in pairs})
    with Planning(access, round_id, only=projects).writing() as (log, workload):
        held = set(workload.rules.held)
        new = [pair for pair in dict.fromkeys(pairs) if pair not in held]
        if refused := list(islice(assignment_problems(workload, new), 20)):
            problems = (text % _names(workload.round, *pair) for pair, text in refused)
            raise Invalid({NON_FIELD_ERRORS: list(dict.fromkeys(problems))})
        _add(log, workload, new)
    return len(new)


def unassign(access: Access, *, round_id: str, judge_id: str, project_id: str) -> None:
    with changing_round(access, round_id) as (log, round):
        for review in round.reviews.filter(
            judge__external_id=judge_id, project__external_id=project_id
        ):
            if review.state != Review.State.ASSIGNED:
                raise Conflict(_("This review has been begun, so it stays."), code="review_started")
            review.delete()
            log.record(actions.UNASSIGNED, round=round_id, person=judge_id, project=project_id)


def relieve_judge(access: Access, *, round_id: str, judge_id: str) -> tuple[int, int]:
    """Hand a stalled judge's open reviews to others. Returns how many moved, and how many stay.

    Their drafts are kept but will not count, and the round plans no more for them.
    """
    with changing_round(access, round_id) as (log, round):
        judge = person(access, judge_id)
        open_reviews = live_reviews(round).filter(judge=judge).exclude(state=Review.State.SUBMITTED)
        waiting = list(open_reviews.select_related("project__version").order_by("project"))
        moved = replace_reviews(log, round, waiting)
        if moved:
            open_reviews.filter(pk__in=[r.pk for r in moved]).update(state=Review.State.REASSIGNED)
            log.record(actions.RELIEVED, round=round_id, person=judge_id, count=len(moved))
            for consequence, reviews in [
                (_("Other judges take these from %s") % judge, [r for r in waiting if r in moved]),
                (_("Their drafts of these stop counting"), [r for r in moved if r.rubric_id]),
                (
                    _("Nobody else can take these, so they stay"),
                    [r for r in waiting if r not in moved],
                ),
            ]:
                access.warn_of(consequence, (review.project for review in reviews))
            access.warn(_("You can give the work back later, with the drafts."))
        return len(moved), len(waiting) - len(moved)


def give_back_reviews(access: Access, *, round_id: str, judge_id: str) -> int:
    """Undo `relieve_judge`, and take back each stand-in's review that is not begun."""
    with changing_round(access, round_id) as (log, round):
        judge = person(access, judge_id)
        handed_on = round.reviews.filter(judge=judge, state=Review.State.REASSIGNED)
        reviews = list(handed_on.select_related("project__version").order_by("project"))
        barred = barred_teams(access.event, [review.project.team_id for review in reviews])
        reviews = [r for r in reviews if r.project.team_id not in barred.get(judge.pk, ())]
        relieved = []
        for review in reviews:
            # Nothing records who stood in, but a stand-in's review is the newer one.
            others = round.reviews.active().filter(project=review.project, pk__gt=review.pk)
            covered = round.reviews.active().filter(project=review.project, is_focus=False)
            spare = review.is_focus or covered.count() >= round.baseline
            newest = others.filter(is_focus=review.is_focus).order_by("pk").last()
            if spare and newest and newest.state == Review.State.ASSIGNED:
                relieved.append(str(newest))
                newest.delete()
        round.reviews.filter(pk__in=[review.pk for review in reviews]).resume()
        # What is left of it would go on keeping new work from them.
        handed_on.update(state=Review.State.RECUSED)
        if reviews:
            log.record(actions.GIVEN_BACK, round=round_id, person=judge_id, count=len(reviews))
        access.warn_of(_("These go back to %s") % judge, (review.project for review in reviews))
        access.warn_of(_("These reviews are not begun, and are taken back"), relieved)
    return len(reviews)


def replace_reviews(log: Log, round: Round, reviews: list[Review]) -> list[Review]:
    """Give each review's project to another judge, and return those for which one was found."""
    workload = Workload(round, only=Q(pk__in=[review.project_id for review in reviews]))
    by_entry = {
        workload.entry_of[r.project_id]: r for r in reviews if r.project_id in workload.entry_of
    }
    pairs: list[Pair] = plan_assignments(
        workload.one_more_each(), wanted=1, seed=_seed(round)
    ).pairs
    for is_focus in (False, True):
        alike = [pair for pair in pairs if by_entry[pair[1]].is_focus == is_focus]
        _add(log, workload, alike, is_focus=is_focus)
    return [by_entry[project] for _judge, project in pairs]


def _names(round: Round, judge: str, project: str) -> dict[str, object]:
    return {
        "judge": round.event.people.filter(external_id=judge).first() or judge,
        "project": round.event.projects.filter(external_id=project).first() or project,
    }


def _add(log: Log, workload: Workload, pairs: list[Pair], *, is_focus: bool = False) -> None:
    if pairs:
        workload.add(pairs, is_focus=is_focus)
        log.record(actions.ASSIGNED, round=workload.round.external_id, count=len(pairs))


def _seed(round: Round) -> int:
    return round.event.uid.int % 2**32
