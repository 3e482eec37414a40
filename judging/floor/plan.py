"""What seldom changes about a round's floor, kept in memory so that a tap need not read it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import Max, Q

from audit.actions import Audience
from audit.services import SYSTEM, open_log
from events.cache import until_next_write
from judging.actions import REVIEW_SUBMITTED
from judging.engine.arrays import Ints, Mask
from judging.floor.models import Floor, Tap, in_walking_order
from judging.models import Review, Round
from judging.pairwise.counting import ComparisonStatus, with_standing
from judging.workload import Pair, Workload

LOOKING = (Tap.Kind.SCORE, Tap.Kind.COMPARE, Tap.Kind.SEEN)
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
    """Its arrays have an entry for each of `stands`. Threads share it, so nothing may change it."""

    def __init__(self, round: Round) -> None:
        workload = Workload(round)
        floors = Floor.objects.filter(round__event=round.event_id).values_list("round", flat=True)
        self.at_tables = round.pk in floors
        # A table takes one judge at a time, whichever round they are on.
        self.rounds_in_hall = tuple(sorted(floors)) if self.at_tables else (round.pk,)
        self.stands = _stands(round, workload)
        self.keys = np.array([stand.pk for stand in self.stands], dtype=np.intp)
        self.by_key = {stand.pk: place for place, stand in enumerate(self.stands)}
        self.by_id = {stand.project: place for place, stand in enumerate(self.stands)}
        self.zones: Ints = np.unique([s.zone for s in self.stands], return_inverse=True)[1]
        self.last_tap: int = round.taps.aggregate(last=Max("pk"))["last"] or 0

        rules = workload.rules
        self.capacity = workload.capacity
        self._tracks = np.array([rules.tracks[stand.project] for stand in self.stands])
        self._tracks_of = defaultdict(list)
        for track, panel in rules.panels.items():
            for judge in panel:
                self._tracks_of[judge].append(track)
        self.out_of_reach = sum(not rules.panels.get(track) for track in rules.tracks.values())
        self._barred = self._by_judge(set(rules.barred))

        tapped, seen, counted = _looks(round, workload)
        self.looks = self._count([project for _judge, project in counted])
        zone_of = {stand.project: stand.zone for stand in self.stands}
        self.looks_in_zone = Counter((judge, zone_of[project]) for judge, project in counted)
        # What was tapped is read afresh for each request, since it can be taken back.
        self._seen_elsewhere = self._by_judge(seen - tapped)
        assigned = [w.project for w in workload.work if w.state == Review.State.ASSIGNED]
        self.wanted = np.maximum(round.reviews_per_project, self.looks + self._count(assigned))
        self.focus_left = max(round.focus_budget - sum(w.is_focus for w in workload.work), 0)

    def reach(self, judge: str) -> Mask:
        """The projects in the judge's tracks with which they have no conflict."""
        reach = np.zeros(len(self.stands), dtype=bool)
        for track in self._tracks_of.get(judge, ()):
            reach |= self._tracks == track
        reach[self._barred.get(judge, [])] = False
        return reach

    def seen_elsewhere(self, judge: str) -> list[int]:
        """What the judge has judged without their phone: at a desk, on paper or in a file."""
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
    """Made again after any write that could change it, all of which are in the audit log."""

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


def _looks(round: Round, workload: Workload) -> tuple[set[Pair], set[Pair], set[Pair]]:
    """Which judges have seen which projects: by phone, in any way, and in a way that counts."""

    def named(pairs: Iterable[tuple[int, int]]) -> set[Pair]:
        judges, entries = workload.judges, workload.counts_for
        return {(judges[judge], entries[project]) for judge, project in pairs if project in entries}

    taps = round.taps.filter(kind__in=LOOKING, status=Tap.Status.COUNTED, on_paper=False)
    tapped = named(taps.values_list("judge", "project"))
    if not round.is_pairwise:
        done = {(w.judge, w.project) for w in workload.work if w.state == Review.State.SUBMITTED}
        return tapped, done, done
    counted, left_out = set[tuple[int, int]](), set[tuple[int, int]]()
    rows = with_standing(round).values_list("judge", "winner", "loser", "standing")
    for judge, winner, loser, standing in rows:
        ends = counted if standing == ComparisonStatus.COUNTS else left_out
        ends.update([(judge, winner), (judge, loser)])
    seen = tapped | named(counted | left_out)
    return tapped, seen, seen - named(left_out - counted)
