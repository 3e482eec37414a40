"""A round's tables and past visits, cached so that a tap need not read them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Max, Q

from audit.actions import Audience
from audit.services import SYSTEM, open_log
from events.cache import until_next_write
from events.models import Person
from judging.access import reached_tracks
from judging.actions import REVIEW_SUBMITTED
from judging.engine.arrays import Ints, Mask
from judging.floor.models import Floor, Stage, Tap, in_walking_order
from judging.models import Review, Round
from judging.modes import mode_of
from judging.workload import Pair, Workload

VISIT_KINDS = (Tap.Kind.SCORE, Tap.Kind.COMPARE, Tap.Kind.SEEN)
# Taps are added to a plan as they come. A review without one needs a new plan.
FROM_A_DESK = Q(action=REVIEW_SUBMITTED.code) & ~Q(data__has_key="via")


@dataclass(frozen=True, slots=True)
class Stand:
    """A project as a judge finds it. Without a table, its label is empty."""

    pk: int
    project: str
    title: str
    summary: str
    version: int
    team: str
    track: str
    table: str
    zone: str


class FloorPlan:
    """A round's floor as arrays with an entry per stand. Threads share it, so it is read-only."""

    def __init__(self, round: Round) -> None:
        workload = Workload(round)
        floors = Floor.objects.filter(round__event=round.event_id).values_list("round", flat=True)
        self.at_tables = round.pk in floors
        # A table takes one judge at a time, whichever round they are on.
        self.rounds_on_floor = tuple(sorted(floors)) if self.at_tables else (round.pk,)
        self.stands = _stands(round, workload)
        self.stage = Stage.objects.filter(floor__round=round).first()
        if self.stage:
            slots = {project: slot for slot, project in enumerate(self.stage.order)}
            self.stands.sort(key=lambda stand: slots.get(stand.project, len(slots)))
        self.keys = np.array([stand.pk for stand in self.stands], dtype=np.intp)
        self.by_key = {stand.pk: place for place, stand in enumerate(self.stands)}
        self.by_id = {stand.project: place for place, stand in enumerate(self.stands)}
        self.zones: Ints = np.unique([s.zone for s in self.stands], return_inverse=True)[1]
        self.last_tap: int = round.taps.aggregate(last=Max("pk"))["last"] or 0

        rules = workload.rules
        self.capacity = workload.capacity
        self._tracks = np.array([rules.tracks[stand.project] for stand in self.stands])
        self._round, self._excluded = round.pk, workload.excluded_judges
        self.out_of_reach = sum(not rules.panels.get(track) for track in rules.tracks.values())
        self._barred = self._by_judge(set(rules.barred))

        taps = round.taps.filter(kind__in=VISIT_KINDS, status=Tap.Status.COUNTED, on_paper=False)
        tapped = workload.named(taps.values_list("judge", "project"))
        seen, counted = mode_of(round).visits(workload, tapped)
        self.looks = self._count([project for _judge, project in counted])
        zone_of = {stand.project: stand.zone for stand in self.stands}
        self.looks_in_zone = Counter((judge, zone_of[project]) for judge, project in counted)
        # What was tapped is read afresh for each request, since it can be taken back.
        self._seen_elsewhere = self._by_judge(seen - tapped)
        assigned = [w.project for w in workload.work if w.state == Review.State.ASSIGNED]
        self.baseline = round.baseline
        self.wanted = np.maximum(self.baseline, self.looks + self._count(assigned))
        self.focus_left = max(round.budget - sum(w.is_focus for w in workload.work), 0)

    def reach(self, judge: Person, tracks: Sequence[int] | None = None) -> Mask:
        """Mark the projects that the judge reaches, and with which they have no conflict.

        Their tracks are asked afresh unless given, since a plan outlives a request.
        """
        tracks = reached_tracks(judge.pk, self._round) if tracks is None else tracks
        reach: Mask = np.isin(self._tracks, tracks) & (judge.external_id not in self._excluded)
        reach[self._barred.get(judge.external_id, [])] = False
        return reach

    def seen_elsewhere(self, judge: str) -> list[int]:
        """Return what the judge has judged at a desk, on paper or in a file."""
        return self._seen_elsewhere.get(judge, [])

    def _count(self, projects: list[str]) -> Ints:
        places = np.array([self.by_id[project] for project in projects], dtype=np.intp)
        return np.bincount(places, minlength=len(self.stands))

    def _by_judge(self, pairs: set[Pair]) -> dict[str, list[int]]:
        places = defaultdict(list)
        for judge, project in pairs:
            places[judge].append(self.by_id[project])
        return places


def plan_of(round: Round) -> FloorPlan:
    """Return the round's plan, cached until the audit log shows a write that could change it."""

    def make() -> FloorPlan:
        with open_log(round.event.chain, actor=SYSTEM):  # So that its counts agree with `last_tap`.
            return FloorPlan(round)

    return until_next_write(round.event, f"floor-{round.pk}", make, Audience.PUBLIC, FROM_A_DESK)


def _stands(round: Round, workload: Workload) -> list[Stand]:
    stored = round.projects().values_list(
        "pk",
        "external_id",
        "version__title",
        "version__summary",
        "version__number",
        "team__name",
        "track__name",
        "table__label",
        "table__zone",
    )
    rows = list(stored.order_by("pk"))
    # Of an entry that was sent in twice, either copy may be the one that was given the table.
    tables = {workload.entry_of[row[0]]: row[-2:] for row in rows if row[-2]}
    stands = [
        Stand(*row[:-2], *(row[-2:] if row[-2] else tables.get(row[1], ("", ""))))
        for row in rows
        if row[1] in workload.tracks
    ]
    return in_walking_order(stands, lambda stand: (stand.table, stand.zone))
