"""`plan_event`: what a given amount of judging will find, by Monte Carlo over standard events.

No model is fitted. Each review is drawn as a normal around the project's mean score, with the
leniency that a fit would fail to remove added to its noise.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .assumptions import QUALITY_SD, scoring, typical_variances
from .rehearsal import Rehearsal, best
from .rules import require_at_least
from .worth import Beliefs, Race

BASELINE = 2  # Reviews of every project before focus begins: the fewest that rank it

_CURVE = (2, 2.5, 3, 4, 5, 6, 8)


@dataclass(frozen=True)
class Figure:
    value: float
    error: float  # The simulation's standard error


@dataclass(frozen=True)
class Forecast:
    """What one way of spending some reviews would give."""

    reviews: int
    baseline: int  # The fewest reviews that any project gets
    coverage: float  # The share of projects with enough reviews to be ranked
    minutes: float  # Until the last judge finishes
    winner: Figure  # The chance that the truly best project is ranked first
    top: Figure  # The expected share of the true top places that is found


@dataclass(frozen=True)
class CurvePoint:
    reviews_per_project: float
    even: Forecast
    focused: Forecast


@dataclass(frozen=True)
class EventPlan:
    reviews_per_judge: int  # What fits into the time, and at most one of each project
    reviews: int
    reviews_per_project: float
    even: Forecast
    focused: Forecast
    curve: list[CurvePoint]  # By rising effort; the plan's own point is among them


def plan_event(
    *,
    projects: int,
    judges: int,
    minutes_per_review: float,
    minutes: float,
    places: int,
    seed: int = 0,
) -> EventPlan:
    """Even and focused judging compared, when each judge has `minutes` to give."""
    require_at_least(1, projects=projects, judges=judges, places=places)
    require_at_least(0, seed=seed)
    for name, value in (("minutes_per_review", minutes_per_review), ("minutes", minutes)):
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value}")
    if places > projects:
        raise ValueError(f"{places} places cannot be filled from {projects} projects")
    if minutes < minutes_per_review:
        raise ValueError(f"a review of {minutes_per_review:g} minutes does not fit in {minutes:g}")

    each = math.floor(min(minutes / minutes_per_review + 1e-9, projects))
    reviews = each * judges
    budgets = sorted({reviews} | {round(n * projects) for n in _CURVE if n <= judges})
    rng = np.random.default_rng(seed)
    events = max(100, min(1000, 100_000 // projects))
    quality = rng.normal(0, QUALITY_SD, (events, projects))
    truth, within, between = scoring(quality)
    spread, noise, leniency = typical_variances()
    minimum = min(BASELINE, judges)

    def start(budget: int) -> Rehearsal:
        left = 1 / (1 + budget / judges * leniency / (noise + spread / 3))
        beliefs = Beliefs(np.zeros(truth.shape), np.full(truth.shape, spread), noise)
        room = np.full(truth.shape, judges - minimum)
        rehearsal = Rehearsal(beliefs, truth, np.sqrt(within + left * between), room, rng)
        rehearsal.review(counts(budget))
        return rehearsal

    def counts(budget: int) -> Ints:
        return budget // projects + (np.arange(projects) < budget % projects)

    def forecast(mean: Floats, budget: int, baseline: int) -> Forecast:
        ranked = counts(budget) >= minimum
        mean = np.where(ranked, mean, -np.inf)
        found = [(best(mean, k) & ranked & best(truth, k)).sum(axis=1) / k for k in (1, places)]
        winner, top = (Figure(float(f.mean()), float(f.std() / events**0.5)) for f in found)
        time = math.ceil(budget / judges) * minutes_per_review
        return Forecast(budget, baseline, float(ranked.mean()), time, winner, top)

    spent = minimum * projects
    focus, races, curve = start(spent), [Race(np.arange(projects), places)], []
    for budget in budgets:
        even = focused = forecast(start(budget).beliefs.mean, budget, budget // projects)
        if budget > spent:
            focus.focus(races, budget - spent)
            spent = budget
            focused = forecast(focus.beliefs.mean, budget, minimum)
        curve.append(CurvePoint(budget / projects, even, focused))
    own = curve[budgets.index(reviews)]
    return EventPlan(each, reviews, own.reviews_per_project, own.even, own.focused, curve)
