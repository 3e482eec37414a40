"""The fullest, most even assignment that the rules allow, by maximum flow.

One flow settles how many reviews each project gets, and a second who gives them. Nothing is lost
by taking them in turn: the best coverage and the best loads can always be had together (the
Mendelsohn-Dulmage theorem).
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Ints
from .flow import fill_evenly
from .overlap import AssignmentMixer
from .rules import Key, Pair, Roster, Rules, require_at_least

Cause = Literal["no-judges", "too-few-judges", "conflicts", "capacity"]


@dataclass(frozen=True)
class Shortfall:
    missing: int
    cause: Cause  # The first of the four that would leave the project short by itself


@dataclass(frozen=True)
class AssignmentPlan:
    pairs: list[Pair]  # The new reviews, by project and then judge
    short: dict[Key, Shortfall]  # By project
    loads: dict[Key, int]  # Each judge's reviews afterwards, held ones included
    groups: list[int]  # Sizes of the groups of projects linked by shared judges, largest first


def plan_assignments(rules: Rules, *, wanted: int, seed: int) -> AssignmentPlan:
    """Plan new reviews that bring each project up to `wanted`, or as near as the rules allow."""
    require_at_least(0, wanted=wanted, seed=seed)
    roster, rng = Roster(rules), np.random.default_rng(seed)
    needed = np.maximum(wanted - roster.coverage, 0)
    granted = _share_out(roster, needed, rng)
    by_judge = np.ascontiguousarray(roster.allowed.T)
    judges, projects = fill_evenly(by_judge, roster.loads, roster.spare, granted, rng)
    mixer = AssignmentMixer(roster, projects, judges)
    mixer.mix(rng)
    mixer.link(rng)

    judges = np.array(mixer.judges, dtype=np.intp)
    order = np.lexsort((judges, projects))
    loads = roster.loads + np.bincount(judges, minlength=len(roster.judges))
    return AssignmentPlan(
        pairs=roster.pairs(projects[order], judges[order]),
        short=_shortfalls(roster, needed, granted),
        loads=dict(zip(roster.judges, loads.tolist(), strict=True)),
        groups=sorted(np.bincount(mixer.groups()).tolist(), reverse=True),
    )


def _share_out(roster: Roster, needed: Ints, rng: np.random.Generator) -> Ints:
    """Return how many new reviews each project gets."""
    # The flow serves early rows first, and an id must not decide who goes short.
    order = rng.permutation(len(needed))
    rows, _ = fill_evenly(
        roster.allowed[order], roster.coverage[order], needed[order], roster.spare, rng
    )
    return np.bincount(order[rows], minlength=len(needed))


def _shortfalls(roster: Roster, needed: Ints, granted: Ints) -> dict[Key, Shortfall]:
    projects, judges = roster.held
    panel = roster.panels.sum(axis=1)[roster.track_of]
    at_work = projects[roster.panels[roster.track_of[projects], judges]]
    unused = panel - np.bincount(at_work, minlength=len(panel))

    def cause(code: int) -> Cause:
        if not panel[code]:
            return "no-judges"
        if unused[code] < needed[code]:
            return "too-few-judges"
        return "conflicts" if roster.allowed[code].sum() < needed[code] else "capacity"

    return {
        project: Shortfall(int(needed[code] - granted[code]), cause(code))
        for project, code in roster.projects.items()
        if granted[code] < needed[code]
    }
