"""Asks for focus reviews as the baseline comes in. They wait for whichever judge is near."""

from dataclasses import replace
from itertools import product

import numpy as np
from django_tasks import task

from audit.services import SYSTEM, count_hit
from evenhand.core.errors import Refusal
from events.access import Access, Permission
from judging.floor.occupancy import absent_teams, occupancy_of
from judging.floor.plan import FloorPlan, plan_of
from judging.floor.routing import Occupancy
from judging.models import Review, Round
from judging.selectors.overview import BASELINE_NEEDED
from judging.services.focus import send_planned_batch
from judging.workload import Workload

SECONDS_BETWEEN = 20


def focus_when_due(round: Round, plan: FloorPlan, hall: Occupancy) -> None:
    if round.is_pairwise or not (round.focus_by_itself and plan.focus_left and plan.stands):
        return
    baseline_in = np.minimum(hall.looks, hall.baseline).mean() / hall.baseline
    key = f"floor-focus:{round.pk}"
    if baseline_in >= BASELINE_NEEDED and count_hit(key, seconds=SECONDS_BETWEEN) == 1:
        focus_on_the_floor.enqueue(round.pk)


@task()
def focus_on_the_floor(round_id: int) -> None:
    for round in Round.objects.filter(pk=round_id).select_related("event", "rubric"):
        access = Access.for_operator(round.event, actor=SYSTEM)
        try:
            send_planned_batch(access, _without_holes(access, round))
        except Refusal:
            return  # A batch is still under way. The judges' next taps ask again.


def _without_holes(access: Access, round: Round) -> Workload:
    """Keeps focus off teams that are away, where it would sit and hold up every later batch,
    and off those short of their baseline, to which judges are sent anyway."""
    with access.writing(Permission.MANAGE):
        plan, away = plan_of(round), absent_teams(round)
        round.reviews.filter(project__in=away, is_focus=True, state=Review.State.ASSIGNED).delete()
        short = occupancy_of(round, plan).looks < round.reviews_per_project
    holes = [s.project for s, few in zip(plan.stands, short, strict=True) if few or s.pk in away]
    workload = Workload(round)
    barred = {*workload.rules.barred, *product(workload.judges.values(), holes)}
    workload.rules = replace(workload.rules, barred=barred)
    return workload
