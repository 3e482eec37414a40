"""Reads where a round's judges are now, and which teams are away."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from evenhand.core.prepared import prepared
from judging.engine.arrays import Ints
from judging.floor.models import Absence, Tap, Walk
from judging.floor.plan import FloorPlan
from judging.floor.routing import Occupancy
from judging.models import Round

# A table is free again this long after its judge's phone was last heard from.
LEASE = timedelta(minutes=10)
# How long after the first, second and every later absence another judge is sent.
RETRIES = [timedelta(minutes=minutes) for minutes in (5, 10, 20)]


@dataclass(frozen=True)
class AbsenceReports:
    times: int
    last: datetime

    @property
    def retry_at(self) -> datetime:
        return self.last + RETRIES[min(self.times, len(RETRIES)) - 1]


def occupancy_of(round: Round, plan: FloorPlan, *, apart_from: int = 0) -> Occupancy:
    """Count each table's visits and judges, leaving out the judge `apart_from`."""
    looks = plan.looks.copy()
    for project, change in _looks_since(round.pk, plan.last_tap):
        if project in plan.by_key:
            looks[plan.by_key[project]] += change
    texts = _routes(apart_from, timezone.now() - LEASE, rounds=plan.rounds_on_floor)
    routes = json.loads(f"[{','.join(texts)}]")  # Django would call the decoder for each judge.
    return Occupancy(
        zones=plan.zones if plan.at_tables else None,
        baseline=plan.baseline,
        looks=looks,
        present=_count(plan, [route[0] for route in routes if route]),
        expected=_count(plan, [project for route in routes for project in route[1:]]),
    )


def absent_teams(round: Round) -> dict[int, AbsenceReports]:
    """Return the teams that are reported away, by their project's key."""
    times = defaultdict(list)
    for project, at in _absences(round.pk):
        times[project].append(at)
    return {
        project: AbsenceReports(len(moments), max(moments)) for project, moments in times.items()
    }


def _count(plan: FloorPlan, projects: list[int]) -> Ints:
    places = [plan.by_key[project] for project in projects if project in plan.by_key]
    return np.bincount(np.array(places, dtype=np.intp), minlength=len(plan.stands))


@prepared
def _looks_since(round: int, tap: int) -> QuerySet[Tap, tuple[int, int]]:
    return Tap.objects.filter(round=round, pk__gt=tap).values_list("project", "looks")


@prepared
def _routes(judge: int, since: datetime, *, rounds: tuple[int, ...]) -> QuerySet[Walk, str]:
    walks = Walk.objects.filter(round__in=rounds, heard_at__gt=since).exclude(judge=judge)
    return walks.values_list(Cast("route", TextField()), flat=True)


@prepared
def _absences(round: int) -> QuerySet[Absence, tuple[int, datetime]]:
    return Absence.objects.filter(round=round).values_list("project", "tap__made_at")
