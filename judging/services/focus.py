"""Spends a round's focus budget on the reviews that do most to settle its prizes."""

from django.utils.translation import gettext as _
from django_tasks import task

from audit.services import SYSTEM
from evenhand.core.errors import Conflict, Refusal
from events.access import Access, Permission
from judging import actions
from judging.engine.allocation import next_reviews
from judging.inputs import gather_inputs, is_large, ranking_of
from judging.models import Review, Round
from judging.selectors.overview import Budget
from judging.selectors.rounds import require_rubric
from judging.services.assignments import objections
from judging.services.rounds import changing, editable_round
from judging.workload import Pair, Workload


def send_focus_batch(access: Access, *, round_id: str) -> int | None:
    """Bring the focus reviews under way up to one batch. None means that a job is doing it."""
    round = editable_round(access, round_id)
    access.require_writable(Permission.MANAGE)
    workload = Workload(round)
    _wanted(workload)
    if is_large(len(workload.tracks), len(workload.work)):
        focus_in_background.enqueue(round.pk)
        return None
    return send_planned_batch(access, workload)


def focus_when_due(review: Review) -> None:
    """Called as a judge submits. Their queue running dry is the moment to look for more."""
    round = review.round
    if round.focus_by_itself and round.focus_budget:
        waiting = (
            round.reviews.active()
            .filter(judge=review.judge_id)
            .exclude(state=Review.State.SUBMITTED)
        )
        if not waiting.exists():
            focus_in_background.enqueue(round.pk)


@task()
def focus_in_background(round_id: int) -> None:
    for round in Round.objects.filter(pk=round_id).select_related("event", "rubric"):
        try:
            send_planned_batch(Access.for_operator(round.event, actor=SYSTEM), Workload(round))
        except Refusal:
            return  # Not due, or overtaken: the next judge to finish asks again.


def send_planned_batch(access: Access, workload: Workload) -> int:
    # Asked before the fit, since most judges who finish find no batch due.
    round, count = workload.round, _wanted(workload)
    pairs: list[Pair] = next_reviews(
        ranking_of(gather_inputs(round)),
        count=count,
        contests=workload.contests(),
        rules=workload.rules,
        seed=len(workload.work),
    )
    # Planning takes too long to hold the lock, so the plan is checked against the present.
    with changing(access, round.external_id) as (log, round):
        workload = Workload(round)
        refused = {pair for pair, _text in objections(workload, pairs)}
        pairs = [pair for pair in pairs if pair not in refused][: _wanted(workload)]
        if pairs:
            workload.add(pairs, is_focus=True)
            log.record(actions.FOCUSED, round=round.external_id, count=len(pairs))
    return len(pairs)


def _wanted(workload: Workload) -> int:
    require_rubric(workload.round)
    budget = Budget.of(workload)
    if not budget.left:
        raise Conflict(_("No focus budget is left. You can raise it."), code="no_budget")
    if not budget.baseline_is_in:
        message = _("Focus starts once four in five of the baseline reviews are in.")
        raise Conflict(message, code="baseline_not_in")
    if budget.waiting >= budget.batch:
        message = _("A whole batch is still with the judges. Their answers decide the next.")
        raise Conflict(message, code="batch_under_way")
    return min(budget.left, budget.batch - budget.waiting)
