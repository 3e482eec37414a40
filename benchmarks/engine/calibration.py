"""Do the intervals, rank ranges and odds of `joint` come true as often as they claim?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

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


@dataclass(frozen=True)
class Calibration:
    score_coverage: float  # Of the score that endlessly many judges would give
    latent_coverage: float  # Of quality before rounding and clipping, which may be off the scale
    rank_coverage: float
    bins: list[tuple[float, float, int]]  # Mean odds, observed rate and count, if well filled

    @property
    def worst_bin(self) -> tuple[float, float, int]:
        return max(self.bins, key=lambda bin_: abs(bin_[0] - bin_[1]))


def calibrate(scenario: Scenario, events: int, seed: int, draws: int | None = None) -> Calibration:
    outcomes = []
    for number, event in enumerate(scenario.events(events, seed)):
        rows = sorted(event.rank(draws=draws, seed=number).rows(TOP), key=lambda row: row["id"])
        low, high, best, worst, odds = np.array(
            [
                (r["score_low"], r["score_high"], r["rank_low"], r["rank_high"], r["p_top"])
                for r in rows
            ]
        ).T
        rank = np.argsort(np.argsort(-event.truth)) + 1
        truths = scenario.deserved(event.truth), event.truth
        held = [(low <= truth) & (truth <= high) for truth in truths]
        outcomes.append([*held, (best <= rank) & (rank <= worst), odds, rank <= TOP])
    score_held, latent_held, rank_held, odds, won = np.concatenate(outcomes, axis=1)
    bin_of = np.digitize(odds, _BIN_EDGES)
    bins = [
        (float(odds[bin_of == index].mean()), float(won[bin_of == index].mean()), int(count))
        for index, count in enumerate(np.bincount(bin_of))
        if count >= WELL_FILLED
    ]
    return Calibration(score_held.mean(), latent_held.mean(), rank_held.mean(), bins)


def false_favourites(
    pattern: Layout, events: int, seed: int, draws: int | None = None
) -> tuple[float, float]:
    """With no true differences: how often a project gets over 50% to win, and to be in the top."""
    named = []
    for number, event in enumerate(Scenario(pattern, quality_sd=0).events(events, seed)):
        ranking = event.rank(draws=draws, seed=number)
        standings = ranking.standings(ranking.ranked)
        named.append([max(standings.chances_in_top(top)) > 0.5 for top in (1, TOP)])
    to_win, to_place = np.mean(named, axis=0)
    return float(to_win), float(to_place)
