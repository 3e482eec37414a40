"""Score sheets to print: the work that is left, shared out among the judges."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from events.access import Access, Permission
from events.models import Person
from judging.access import tracks_by_judge
from judging.floor.itinerary import owed_marks
from judging.floor.lookup import ProjectLookup
from judging.floor.models import Printout, Tap
from judging.floor.occupancy import occupancy_of
from judging.floor.plan import VISIT_KINDS, FloorPlan, Stand, plan_of
from judging.floor.routing import choose_route
from judging.models import Round
from judging.modes import mode_of

MOST_ROWS = 14  # With two blank rows, they fill a page.


@dataclass(frozen=True)
class PaperSheet:
    judge: str
    name: str
    stands: list[Stand]


@dataclass(frozen=True)
class PaperSheets(Sequence[PaperSheet]):
    """The panel's sheets for a paginator. Each depends on those before it."""

    round: Round
    panel: list[Person]

    def __len__(self) -> int:
        return len(self.panel)

    def __getitem__(self, wanted: int | slice) -> Any:
        end = wanted.stop if isinstance(wanted, slice) else None
        return list(islice(_share_out(self.round, self.panel), end))[wanted]


def score_sheets(access: Access, round: Round) -> PaperSheets:
    """Return the sheets to print. They reserve nothing, so the phones can carry on."""
    access.require(Permission.MANAGE)
    return PaperSheets(round, list(round.panel().order_by("name", "pk")))


def printed_sheets(access: Access, printout: Printout) -> list[PaperSheet]:
    """Return the sheets as they were made, less the judges and projects that have left since."""
    access.require(Permission.MANAGE)
    plan, rows = plan_of(printout.round), printout.projects
    return [
        PaperSheet(
            judge.external_id,
            str(judge),
            [plan.stands[plan.by_id[id]] for id in rows[judge.external_id] if id in plan.by_id],
        )
        for judge in printout.round.panel().order_by("name", "pk")
        if judge.external_id in rows
    ]


def paper_names(plan: FloorPlan) -> ProjectLookup:
    """Return the lookup for what a sheet may call a project."""
    placed = [stand for stand in plan.stands if stand.table]
    return ProjectLookup(
        {stand.project: stand.title for stand in plan.stands},
        ((stand.table, stand.project) for stand in placed),
        ((f"{stand.table} {stand.zone}", stand.project) for stand in placed),
        ((f"{stand.zone} {stand.table}", stand.project) for stand in placed),
        ((stand.project, stand.project) for stand in plan.stands),
        ((stand.title, stand.project) for stand in plan.stands),
    )


def _share_out(round: Round, panel: list[Person]) -> Iterator[PaperSheet]:
    plan = plan_of(round)
    occupancy, nobody = occupancy_of(round, plan), np.zeros(len(plan.stands), dtype=np.intp)
    occupancy = replace(occupancy, present=nobody, expected=nobody)
    tapped, owed = defaultdict(list), owed_marks(round, plan)
    looks = round.taps.filter(kind__in=VISIT_KINDS, status=Tap.Status.COUNTED)
    for judge, project in looks.values_list("judge__external_id", "project"):
        if project in plan.by_key:
            tapped[judge].append(plan.by_key[project])
    tracks, is_capped = tracks_by_judge(round), mode_of(round).has_reviews
    reaches = [plan.reach(person, tracks[person.external_id]) for person in panel]
    judges_left = sum(reaches, nobody)  # For each project, the judges who could still take it.
    for person, wanted in zip(panel, reaches, strict=True):
        judge, missing = person.external_id, np.maximum(plan.wanted - occupancy.looks, 0)
        share = math.ceil((missing[wanted] / judges_left[wanted]).sum())
        judges_left = judges_left - wanted
        seen = tapped[judge] + plan.seen_elsewhere(judge)
        again = [place for place in owed[person.pk] if wanted[place]][:MOST_ROWS]
        wanted[seen] = False
        if is_capped:
            wanted &= missing > 0
        spare = plan.capacity.get(judge, math.inf) - len(set(seen))
        length = min(share if is_capped else MOST_ROWS, MOST_ROWS - len(again), spare)
        rng = np.random.default_rng(person.pk)
        route = choose_route(occupancy, wanted=wanted, trail=[], length=length, rng=rng)
        occupancy.looks[route] += 1
        yield PaperSheet(judge, str(person), [plan.stands[place] for place in again + route])
