from collections.abc import Iterator, Sequence
from itertools import islice

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Q
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from events.access import Access, Permission
from events.selectors import person
from judging import actions
from judging.access import live_reviews
from judging.engine.allocation import AssignmentPlan, plan_assignments
from judging.models import Review, Round
from judging.modes import require_rubric
from judging.services.rounds import changing_round
from judging.workload import Pair, Workload


def preview_assignments(access: Access, workload: Workload) -> AssignmentPlan:
    """Plan the assignments. The plan is seeded, so assigning does just what this showed."""
    access.require(Permission.MANAGE)
    round = workload.round
    require_rubric(round)
    return plan_assignments(workload.rules, wanted=round.reviews_per_project, seed=_seed(round))


def assign_reviews(access: Access, *, round_id: str) -> AssignmentPlan:
    """Top every project up to the round's number of reviews, moving nothing."""
    with changing_round(access, round_id) as (log, round):
        workload = Workload(round)
        plan = preview_assignments(access, workload)
        _add(log, workload, plan.pairs)
    return plan


def assign_by_hand(access: Access, *, round_id: str, pairs: Sequence[Pair]) -> int:
    """Assign all of the pairs or none, and count those that are new."""
    with changing_round(access, round_id) as (log, round):
        require_rubric(round)
        workload = Workload(round, only=Q(external_id__in={project for _judge, project in pairs}))
        held = set(workload.rules.held)
        new = [pair for pair in dict.fromkeys(pairs) if pair not in held]
        if refused := list(islice(assignment_problems(workload, new), 20)):
            problems = (text % _names(round, *pair) for pair, text in refused)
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
        waiting = live_reviews(round).filter(judge=judge).exclude(state=Review.State.SUBMITTED)
        moved = replace_reviews(log, round, list(waiting))
        Review.objects.filter(pk__in=[review.pk for review in moved]).update(
            state=Review.State.REASSIGNED
        )
        if moved:
            log.record(actions.RELIEVED, round=round_id, person=judge_id, count=len(moved))
        return len(moved), len(waiting) - len(moved)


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


def assignment_problems(workload: Workload, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, str]]:
    """Yield the new pairs that break a rule, each with a sentence to put their names in."""
    rules = workload.rules
    taken, loads = {*rules.barred, *rules.held}, workload.loads()
    for pair in pairs:
        judge, project = pair
        if project not in rules.tracks:
            yield pair, _("%(project)s is not an entry in this round.")
        elif judge not in rules.panels.get(rules.tracks[project], ()):
            yield (
                pair,
                _("%(judge)s does not judge the track of %(project)s in this round."),
            )
        elif pair in workload.conflicts:
            yield pair, _("%(judge)s has a conflict of interest with %(project)s.")
        elif pair in taken:
            yield pair, _("%(judge)s has had %(project)s before.")
        elif loads[judge] >= workload.capacity.get(judge, loads[judge] + 1):
            yield pair, _("%(judge)s would be over their capacity.")
        else:
            loads[judge] += 1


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
