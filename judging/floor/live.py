"""A round's floor as its organizers see it now."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.utils import timezone

from events.access import Access, Permission
from judging.floor.occupancy import LEASE, absent_teams, occupancy_of
from judging.floor.plan import FloorPlan, Stand, plan_of
from judging.floor.routing import Occupancy
from judging.floor.selectors import held_count
from judging.models import Round


@dataclass(frozen=True)
class AbsentTeam:
    stand: Stand
    looks: int
    times: int
    last_at: datetime
    retry_at: datetime


@dataclass(frozen=True)
class JudgePosition:
    judge: str
    name: str
    at: Stand | None
    seen: int
    heard_at: datetime


@dataclass(frozen=True)
class Zone:
    name: str
    projects: int
    fewest_looks: int
    judges: int
    shared_judges: int  # Those who have also judged in another zone.


@dataclass(frozen=True)
class FloorStatus:
    plan: FloorPlan
    occupancy: Occupancy
    absent: list[AbsentTeam]
    judges: list[JudgePosition]
    zones: list[Zone]
    held: int

    @property
    def baseline_in(self) -> int:
        return int(np.minimum(self.occupancy.looks, self.occupancy.baseline).sum())

    @property
    def baseline(self) -> int:
        return self.occupancy.baseline * len(self.plan.stands)

    @property
    def unseen(self) -> int:
        return int((self.occupancy.looks == 0).sum())

    @property
    def judging_now(self) -> int:
        return sum(judge.at is not None for judge in self.judges)

    @property
    def without_table(self) -> int:
        return sum(not stand.table for stand in self.plan.stands)


def floor_status(access: Access, round: Round) -> FloorStatus:
    access.require(Permission.MANAGE)
    plan = plan_of(round)
    occupancy, seen, judges_in = occupancy_of(round, plan), Counter[str](), defaultdict(set)
    for (judge, zone), looks in _looks_in_zone(round, plan).items():
        seen[judge] += looks
        judges_in[zone].add(judge)
    absent = [
        AbsentTeam(
            plan.stands[place], int(occupancy.looks[place]), away.times, away.last, away.retry_at
        )
        for project, away in absent_teams(round).items()
        if (place := plan.by_key.get(project)) is not None
    ]
    return FloorStatus(
        plan=plan,
        occupancy=occupancy,
        absent=sorted(absent, key=lambda team: (-team.times, team.last_at)),
        judges=_positions(round, plan, seen),
        zones=_zones(plan, occupancy, judges_in),
        held=held_count(round),
    )


def _looks_in_zone(round: Round, plan: FloorPlan) -> Counter[tuple[str, str]]:
    looks, taps = plan.looks_in_zone.copy(), round.taps.filter(pk__gt=plan.last_tap)
    for judge, project, change in taps.values_list("judge__external_id", "project", "looks"):
        if project in plan.by_key:
            looks[judge, plan.stands[plan.by_key[project]].zone] += change
    return +looks


def _positions(round: Round, plan: FloorPlan, seen: Counter[str]) -> list[JudgePosition]:
    walks = round.walks.order_by("-heard_at").values_list(
        "judge__external_id", "judge__name", "route", "heard_at"
    )
    since, positions = timezone.now() - LEASE, []
    for judge, name, route, heard_at in walks:
        place = plan.by_key.get(route[0]) if route and heard_at > since else None
        at = None if place is None else plan.stands[place]
        positions.append(JudgePosition(judge, name or judge, at, seen[judge], heard_at))
    return positions


def _zones(plan: FloorPlan, occupancy: Occupancy, judges_in: dict[str, set[str]]) -> list[Zone]:
    zones_of = Counter(judge for judges in judges_in.values() for judge in judges)
    looks = defaultdict(list)
    for stand, count in zip(plan.stands, occupancy.looks.tolist(), strict=True):
        looks[stand.zone].append(count)
    return [
        Zone(
            name=zone,
            projects=len(counts),
            fewest_looks=min(counts),
            judges=len(judges_in[zone]),
            shared_judges=sum(zones_of[judge] > 1 for judge in judges_in[zone]),
        )
        for zone, counts in looks.items()
    ]
