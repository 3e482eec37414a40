"""What a given amount of judging will find, by Monte Carlo over standard events.

No model is fitted. Reviews are drawn around the project's mean score from their first three
moments, with the leniency that a fit would fail to remove added to the noise.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from .assumptions import QUALITY_SD, scoring, typical_variances
from .review_value import Beliefs, IndexedContest
from .rules import require_at_least
from .simulation import FocusSimulation, best
from .state import BASELINE

_LARGEST_EVENT = 20_000  # Projects or judges
_CURVE = (2, 2.5, 3, 4, 5, 6, 8)  # Reviews per project
_CELLS = 500_000  # Events times projects, which sets the cost
_FEWEST_EVENTS, _MOST_EVENTS = 80, 2000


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
    shortcut: Forecast | None  # The quickest focus on the curve that matches `even` in less time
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
    """Compare even and focused judging, when each judge has `minutes` to give."""
    require_at_least(1, projects=projects, judges=judges, places=places)
    require_at_least(0, seed=seed)
    for name, value in (("minutes_per_review", minutes_per_review), ("minutes", minutes)):
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value}")
    if max(projects, judges) > _LARGEST_EVENT:
        raise ValueError(f"the planner takes at most {_LARGEST_EVENT} projects or judges")
    if places > projects:
        raise ValueError(f"{places} places cannot be filled from {projects} projects")
    if minutes < minutes_per_review:
        raise ValueError(f"a review of {minutes_per_review:g} minutes does not fit in {minutes:g}")

    each = math.floor(min(minutes / minutes_per_review + 1e-9, projects))
    reviews = each * judges
    budgets = sorted({reviews} | {round(min(n, judges) * projects) for n in _CURVE})
    curve = list(_Events(projects, judges, places, minutes_per_review, seed).curve(budgets))
    own = curve[budgets.index(reviews)]
    quicker = (point.focused for point in curve if point.focused.minutes < own.even.minutes)
    return EventPlan(
        reviews_per_judge=each,
        reviews=reviews,
        reviews_per_project=own.reviews_per_project,
        even=own.even,
        focused=own.focused,
        shortcut=next((way for way in quicker if way.top.value >= own.even.top.value > 0), None),
        curve=curve,
    )


class _Events:
    """Many standard events of one size. Every way of judging meets the same ones."""

    def __init__(self, projects: int, judges: int, places: int, pace: float, seed: int) -> None:
        self.projects, self.judges, self.places, self.pace = projects, judges, places, pace
        self.seed, self.minimum = seed, min(BASELINE, judges)
        count = max(_FEWEST_EVENTS, min(_MOST_EVENTS, _CELLS // projects))
        quality = np.random.default_rng([seed, 0]).normal(0, QUALITY_SD, (count, projects))
        self.scoring = scoring(quality)
        self.winners = {top: best(quality, top) for top in (1, places)}

    def curve(self, budgets: list[int]) -> Iterator[CurvePoint]:
        baseline = spent = self.minimum * self.projects
        # Leniency is measured by all the reviews, and focus is meant for about three a project.
        focus = self._evenly(baseline, measured_by=min(3, self.judges) * self.projects)
        races = [IndexedContest(np.arange(self.projects), self.places)]
        for budget in budgets:
            even = focused = self._forecast(self._evenly(budget, budget), budget, budget)
            if baseline < budget < self.projects * self.judges:  # Otherwise there is no choice.
                # No judge waits, and late batches are larger because they change little.
                batch = max(self.judges, self.projects // 8, (budget - baseline) // 4)
                focus.focus(races, budget - spent, batch)
                focused, spent = self._forecast(focus, budget, baseline), budget
            yield CurvePoint(budget / self.projects, even, focused)

    def _spread_out(self, reviews: int) -> Ints:
        return reviews // self.projects + (np.arange(self.projects) < reviews % self.projects)

    def _evenly(self, reviews: int, measured_by: int) -> FocusSimulation:
        spread, noise, leniency = typical_variances()
        each, load = measured_by / self.projects, measured_by / self.judges
        # A judge's review is compared with a consensus that is itself uncertain.
        doubt = 1 / (1 / spread + max(each - 1, 0) / (noise + leniency))
        # The share of leniency that stays. It cancels when every judge sees every project.
        stays = (1 - each / self.judges) / (1 + load * leniency / (noise + doubt))
        prior = Beliefs(
            np.zeros(self.projects), np.full(self.projects, spread), noise + stays * leniency
        )
        simulation = FocusSimulation(
            prior,
            truth=self.scoring.mean,
            noise_sd=np.sqrt(self.scoring.within + stays * self.scoring.between),
            skewness=self.scoring.skewness,
            room=np.full(self.projects, self.judges),
            rng=np.random.default_rng([self.seed, 1]),
        )
        simulation.spend(self._spread_out(reviews))
        return simulation

    def _forecast(self, judged: FocusSimulation, reviews: int, spread_evenly: int) -> Forecast:
        counts = self._spread_out(spread_evenly)
        ranked = counts >= self.minimum
        mean = np.where(ranked, judged.beliefs.mean, -np.inf)

        def found(top: int) -> Figure:
            shares = (best(mean, top) & ranked & self.winners[top]).sum(axis=1) / top
            # One imagined miss and hit, or a rare outcome that never came up would look certain.
            spread = np.append(shares, [0, 1]).std()
            return Figure(float(shares.mean()), float(spread / math.sqrt(len(shares))))

        return Forecast(
            reviews=reviews,
            baseline=int(counts.min()),
            coverage=float(ranked.mean()),
            minutes=math.ceil(reviews / self.judges) * float(self.pace),
            winner=found(1),
            top=found(self.places),
        )
