"""Spends a round's focus budget on the reviews that do most to settle its prizes."""

from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext as _
from django_tasks import task

from audit.services import SYSTEM
from evenhand.core.errors import Conflict, Refusal
from events.access import Access, Permission
from judging import actions
from judging.engine.allocation import Rules, next_reviews
from judging.floor.occupancy import absent_teams, occupancy_of
from judging.floor.plan import plan_of
from judging.floor.selectors import badge_of
from judging.inputs import is_large, ranking_of
from judging.models import Review, Round
from judging.modes import gather_inputs, require_rubric
from judging.selectors.overview import FocusBudget
from judging.services.planning import Planning, still_allowed
from judging.services.rounds import editable_round
from judging.workload import Pair, Workload


def send_focus_batch(access: Access, *, round_id: str) -> int | None:
    """Bring the focus reviews under way up to one batch. None means that a job is doing it."""
    round = editable_round(access, round_id)
    access.require_writable(Permission.MANAGE)
    holes, workload = _clear_floor(access, round), Workload(round)
    _wanted(workload)
    if is_large(len(workload.tracks), len(workload.work)):
        focus_in_background.enqueue(round.pk)
        return None
    return _send_batch(access, round, holes)


def focus_when_due(round: Round, is_due: Callable[[], bool]) -> None:
    """Queue the next batch if the round sends them by itself and a judge is about to be idle."""
    if round.focus_by_itself and round.focus_budget != 0 and is_due() and round.budget:
        focus_in_background.enqueue(round.pk)


@task()
def focus_in_background(round_id: int) -> None:
    for round in Round.objects.filter(pk=round_id).select_related("event", "rubric"):
        access = Access.for_operator(round.event, actor=SYSTEM)
        try:
            _send_batch(access, round, _clear_floor(access, round))
        except Refusal:
            return  # Not due, or overtaken: the next judge to finish asks again.


def _focus_rules(workload: Workload, holes: list[str]) -> Rules:
    """Return the round's rules, without the judges and projects that focus must avoid.

    A review by a judge who has no way in, or of a team that is away, would hold up every later
    batch. On the floor, judges are sent to a project that is short of its baseline anyway.
    """
    round, rules = workload.round, workload.rules
    at_tables = hasattr(round, "floor")
    shut_out = {
        judge.external_id: 0
        for judge in round.panel().filter(user=None).select_related("badge")
        if not (at_tables and badge_of(judge))
    }
    tracks = {**rules.tracks, **dict.fromkeys(rules.tracks.keys() & holes, "no judges")}
    return replace(rules, tracks=tracks, capacity={**rules.capacity, **shut_out})


def _clear_floor(access: Access, round: Round) -> list[str]:
    """Take back absent teams' focus reviews, and return the projects that are away or short."""
    if not hasattr(round, "floor"):
        return []
    with access.writing(Permission.MANAGE):
        away = absent_teams(round)
        round.reviews.filter(project__in=away, is_focus=True, state=Review.State.ASSIGNED).delete()
    plan = plan_of(round)
    short = occupancy_of(round, plan).looks < plan.baseline
    return [s.project for s, few in zip(plan.stands, short, strict=True) if few or s.pk in away]


def _send_batch(access: Access, round: Round, holes: list[str]) -> int:
    _wanted(Workload(round))  # Asked first, since most judges who finish find no batch due.
    planning = Planning(access, round.external_id)
    workload = planning.workload
    pairs: list[Pair] = next_reviews(
        ranking_of(gather_inputs(workload.round)),
        count=_wanted(workload),
        contests=workload.contests(),
        rules=_focus_rules(workload, holes),
        seed=len(workload.work),
    )
    with planning.writing() as (log, workload):
        pairs = still_allowed(workload, pairs)[: _wanted(workload)]
        if pairs:
            workload.add(pairs, is_focus=True)
            log.record(actions.FOCUSED, round=round.external_id, count=len(pairs))
    return len(pairs)


def _wanted(workload: Workload) -> int:
    require_rubric(workload.round)
    if not workload.round.is_open:
        raise Conflict(_("Judging is not open, so nobody could score them."), code="round_not_open")
    budget = FocusBudget.of(workload)
    if not budget.left:
        raise Conflict(_("No focus budget is left. You can raise it."), code="no_budget")
    if not budget.baseline_is_in:
        message = _("Focus starts once four in five of the baseline reviews are in.")
        raise Conflict(message, code="baseline_not_in")
    if budget.waiting >= budget.batch:
        message = _("A whole batch is still with the judges. Their answers decide the next.")
        raise Conflict(message, code="batch_under_way")
    return min(budget.left, budget.batch - budget.waiting)
