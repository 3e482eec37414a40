"""Do the intervals, rank ranges and odds of `joint` come true as often as they claim?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from judging.engine import Row
from judging.engine.arrays import Floats, Mask

from .simulation import Layout, Scenario

TOP = 3
WELL_FILLED = 400  # Forecasts in a bin: enough to bring its sampling error under 2.5 points

_BIN_EDGES = np.linspace(0, 1, 11)[1:-1]

# Where calibration is a promise, and a test: changes to the standard event.
PROMISED: dict[str, dict[str, Any]] = {
    "Low signal": {"quality_sd": 0.2},
    "Medium signal": {},
    "High signal": {"quality_sd": 0.8},
    "Tracks of different strength": {"track_sd": 0.4},
    "Mildly heavy tails, unequal ranges": {"tail_freedom": 5, "range_sd": 0.25},
}


class Bin(NamedTuple):
    odds: float  # Their mean
    rate: float  # How often they came true
    forecasts: int
    error: float  # The standard error of the gap between the two

    @classmethod
    def of(cls, odds: Floats, won: Floats, inside: Mask) -> "Bin":
        """From arrays of events by projects. Rivals share the prizes, so the event is the unit."""
        said, rate, count = odds[inside].mean(), won[inside].mean(), inside.sum()
        surprises = ((won - odds - (rate - said)) * inside).sum(axis=1)
        return cls(float(said), float(rate), int(count), float(np.linalg.norm(surprises) / count))


@dataclass(frozen=True)
class Calibration:
    score_coverage: float  # Of the score that endlessly many judges would give
    latent_coverage: float  # Of quality before rounding and clipping, which may be off the scale
    rank_coverage: float
    bins: list[Bin]  # Those that are well filled
    odds: Floats  # Events by projects
    won: Floats

    @property
    def worst(self) -> Bin:
        return max(self.bins, key=lambda bin_: abs(bin_.odds - bin_.rate))

    @property
    def worst_bin(self) -> tuple[float, float, int]:
        """The worst bin's odds, rate and number of forecasts."""
        return self.worst[:3]

    def pooled(self, least: float) -> Bin:
        """All odds from `least` up, which shows a fault on fewer events than single bins do."""
        return Bin.of(self.odds, self.won, self.odds >= least)


def calibrate(scenario: Scenario, events: int, seed: int, draws: int | None = None) -> Calibration:
    return calibration_of(
        (
            event.rank(draws=draws, seed=number).rows(TOP),
            scenario.deserved(event.truth),
            event.truth,
        )
        for number, event in enumerate(scenario.events(events, seed))
    )


def calibration_of(
    events: Iterable[tuple[list[Row], Floats, Floats]], top: int = TOP
) -> Calibration:
    """From each event's rows, the scores that its projects deserve, and their true quality."""
    outcomes = []
    for rows, deserved, quality in events:
        low, high, best, worst, odds = np.array(
            [
                (r["score_low"], r["score_high"], r["rank_low"], r["rank_high"], r["p_top"])
                for r in sorted(rows, key=lambda row: row["id"])
            ]
        ).T
        rank = np.argsort(np.argsort(-quality)) + 1
        held = [(low <= truth) & (truth <= high) for truth in (deserved, quality)]
        outcomes.append([*held, (best <= rank) & (rank <= worst), odds, rank <= top])
    score_held, latent_held, rank_held, odds, won = np.stack(outcomes, axis=1)
    bin_of = np.digitize(odds, _BIN_EDGES)
    bins = [
        Bin.of(odds, won, bin_of == index)
        for index, count in enumerate(np.bincount(bin_of.ravel()))
        if count >= WELL_FILLED
    ]
    return Calibration(score_held.mean(), latent_held.mean(), rank_held.mean(), bins, odds, won)


def false_favourites(
    pattern: Layout, events: int, seed: int, draws: int | None = None
) -> tuple[float, float]:
    """With no true differences: how often a project gets over 50% to win, and to be in the top."""
    named = []
    for number, event in enumerate(Scenario(pattern, quality_sd=0).events(events, seed)):
        ranking = event.rank(draws=draws, seed=number)
        standings = ranking.rank_distribution(ranking.ranked)
        named.append([max(standings.chances_in_top(top)) > 0.5 for top in (1, TOP)])
    to_win, to_place = np.mean(named, axis=0)
    return float(to_win), float(to_place)
