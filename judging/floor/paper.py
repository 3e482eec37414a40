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
from judging.floor.models import Tap
from judging.floor.occupancy import occupancy_of
from judging.floor.plan import VISIT_KINDS, Stand, plan_of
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


def _share_out(round: Round, panel: list[Person]) -> Iterator[PaperSheet]:
    plan = plan_of(round)
    occupancy, nobody = occupancy_of(round, plan), np.zeros(len(plan.stands), dtype=np.intp)
    occupancy = replace(occupancy, present=nobody, expected=nobody)
    tapped = defaultdict(list)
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
        wanted[seen] = False
        if is_capped:
            wanted &= missing > 0
        spare = plan.capacity.get(judge, math.inf) - len(set(seen))
        length = min(share if is_capped else MOST_ROWS, MOST_ROWS, spare)
        rng = np.random.default_rng(person.pk)
        route = choose_route(occupancy, wanted=wanted, trail=[], length=length, rng=rng)
        occupancy.looks[route] += 1
        yield PaperSheet(judge, str(person), [plan.stands[place] for place in route])
