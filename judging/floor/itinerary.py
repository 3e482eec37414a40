"""One judge's way through a round: what they have said so far, and where they go next."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet, TextChoices
from django.utils import timezone

from evenhand.core.prepared import prepared
from events.models import Person
from judging.engine.arrays import Mask
from judging.floor.models import Tap
from judging.floor.occupancy import absent_teams
from judging.floor.plan import VISIT_KINDS, FloorPlan
from judging.floor.routing import Occupancy, choose_route
from judging.models import Review, Round
from judging.modes import mode_of
from judging.pairwise.guide import pair_values

ROUTE_LENGTH = 5  # This table, and those for when the network fails.
BUSY_FOR = timedelta(minutes=3)
STANDING = (Tap.Status.COUNTED, Tap.Status.HELD)


class State(TextChoices):
    JUDGING = "judging"
    WAITING = "waiting"
    RESTING = "resting"
    DONE = "done"
    CLOSED = "closed"


class TapSummary(NamedTuple):
    """A tap, in brief."""

    round_id: int
    key: str
    kind: str
    project_id: int
    status: str
    problem: str
    made_at: datetime


class Itinerary:
    """One judge's taps and route in a round. Projects go by their places in the plan."""

    def __init__(self, round: Round, plan: FloorPlan, judge: Person) -> None:
        self.round, self.plan, self.judge = round, plan, judge
        self.reach = plan.reach(judge)
        # In every round, as keys are unique across them.
        self.sent = {row[1]: TapSummary(*row) for row in _taps(judge.pk)}
        self.owed = owed_marks(round, plan, judge)[judge.pk]

    def note(self, tap: Tap) -> None:
        if self.owed or tap.said.get("rubric") not in (None, self.round.rubric.number):
            self.owed = owed_marks(self.round, self.plan, self.judge)[self.judge.pk]
        self.sent[tap.key] = TapSummary(*(getattr(tap, name) for name in TapSummary._fields))

    def taps(self) -> list[TapSummary]:
        return [tap for tap in self.sent.values() if tap.round_id == self.round.pk]

    def trail(self) -> list[int]:
        """Return what the judge has seen from their phone, in order."""
        looks = (tap for tap in self.taps() if tap.kind in VISIT_KINDS and tap.status in STANDING)
        places = self.plan.by_key
        return [places[tap.project_id] for tap in looks if tap.project_id in places]

    def seen(self) -> set[int]:
        return {*self.trail(), *self.plan.seen_elsewhere(self.judge.external_id)}

    def may_go_to(self, place: int) -> bool:
        return bool(self.reach[place] if place in self.owed else self.open_to_them()[place])

    def previous(self) -> int | None:
        """Return the project with which the next one is compared."""
        return next((place for place in reversed(self.trail()) if self.reach[place]), None)

    def open_to_them(self) -> Mask:
        seen, judge = self.seen(), self.judge.external_id
        unseen: Mask = self.reach & (len(seen) < self.plan.capacity.get(judge, np.inf))
        unseen[list(seen)] = False
        return unseen

    def route(
        self, occupancy: Occupancy, *, start: int | None = None, length: int = ROUTE_LENGTH
    ) -> tuple[State, list[int]]:
        """Return the judge's state and their next tables."""
        plan, left = self.plan, self.open_to_them()
        more_to_come = left.any() and plan.focus_left > 0
        put_off, owed = self._put_off(), [place for place in self.owed if self.reach[place]]
        wanted, values = left & ~put_off, None
        if not mode_of(self.round).has_reviews:
            previous, values = self.previous(), np.zeros(len(wanted))
            with_key = None if previous is None else plan.stands[previous].pk
            values[wanted] = pair_values(self.round, with_key, plan.keys[wanted].tolist())
        else:
            left &= occupancy.looks < plan.wanted
            wanted &= occupancy.looks + occupancy.present < plan.wanted
        # The same until the next tap, so that asking again and again shows nothing new.
        rng = np.random.default_rng([self.judge.pk, len(self.sent)])
        route = choose_route(
            occupancy,
            wanted=wanted,
            trail=self.trail(),
            length=length,
            rng=rng,
            start=start,
            values=values,
        )
        # Missing marks come first, while the judge still remembers the projects.
        first = [] if start is None else [start]
        route = list(dict.fromkeys([*first, *(p for p in owed if not put_off[p]), *route]))
        if route:
            return State.JUDGING, route[:length]
        return State.WAITING if left.any() or more_to_come or owed else State.DONE, []

    def stage_route(self, *, start: int | None) -> tuple[State, list[int]]:
        """Follow whoever is presenting, unless the judge is at work on `start`."""
        stage, unscored = self.plan.stage, self.open_to_them()
        unscored[list(self.owed)] = True
        current = self.plan.by_id.get(stage.current) if stage else None
        if start is not None and self.reach[start]:
            return State.JUDGING, [start]
        if current is not None and unscored[current] and self.reach[current]:
            return State.JUDGING, [current]
        return State.WAITING if (unscored & self.reach).any() else State.DONE, []

    def own_marks(self) -> dict[int, dict[str, float]]:
        """Return the marks that the judge has submitted, by place."""
        given = self.round.reviews.submitted().filter(judge=self.judge)
        places = self.plan.by_key
        return {
            places[p]: marks for p, marks in given.values_list("project", "marks") if p in places
        }

    def _put_off(self) -> Mask:
        now = timezone.now()
        away = [
            project for project, away in absent_teams(self.round).items() if away.retry_at > now
        ]
        busy = [
            tap.project_id
            for tap in self.taps()
            if tap.kind == Tap.Kind.BUSY and tap.status in STANDING and now < tap.made_at + BUSY_FOR
        ]
        put_off = np.zeros(len(self.reach), dtype=bool)
        put_off[[self.plan.by_key[key] for key in away + busy if key in self.plan.by_key]] = True
        return put_off


def owed_marks(
    round: Round, plan: FloorPlan, judge: Person | None = None
) -> dict[int, dict[int, dict[str, float]]]:
    """Return the marks so far of reviews that lack a newer criterion, by judge and then place."""
    owed = defaultdict[int, dict[int, dict[str, float]]](dict)
    if round.rubric.number > 1 and mode_of(round).has_reviews:
        key, rubric = round.pk, round.rubric.pk
        rows = _own_older(key, rubric, judge.pk) if judge else _older(key, rubric)
        for person, project, marks in rows:
            if project in plan.by_key and not round.rubric.is_met_by(marks):
                owed[person][plan.by_key[project]] = marks
    return owed


def _older(round: int, rubric: int) -> QuerySet[Review, tuple[Any, ...]]:
    reviews = Review.objects.submitted().filter(round=round).exclude(rubric=rubric)
    return reviews.order_by("pk").values_list("judge", "project", "marks")


@prepared
def _own_older(round: int, rubric: int, judge: int) -> QuerySet[Review, tuple[Any, ...]]:
    return _older(round, rubric).filter(judge=judge)


@prepared
def _taps(judge: int) -> QuerySet[Tap, tuple[Any, ...]]:
    taps = Tap.objects.filter(judge=judge, on_paper=False)
    return taps.order_by("pk").values_list(*TapSummary._fields)
