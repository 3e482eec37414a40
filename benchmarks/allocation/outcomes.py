"""How well some judged events chose their winners, and whether the forecasts came true."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

from benchmarks.engine.comparison import regret
from benchmarks.engine.simulation import Event
from judging.engine import METHODS, Ranking
from judging.engine.allocation import Contest, outlook
from judging.engine.arrays import Floats
from judging.engine.report import Id

from .worlds import DRAWS, World


class Mean(NamedTuple):
    value: float
    error: float

    @classmethod
    def of(cls, trials: ArrayLike) -> "Mean":
        values = np.asarray(trials, dtype=float)
        return cls(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))))

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ± {self.error:{spec.lstrip('+')}}"


@dataclass(frozen=True)
class Outcomes:
    """One value per event."""

    regret: Floats
    winner: Floats  # Whether the truly best project is ranked first
    top: Floats  # The share of the true top places that is found
    correlation: Floats  # Spearman's, over all projects

    @classmethod
    def of(cls, events: Iterable[Event], places: int, method: str = "joint") -> "Outcomes":
        rows = []
        for event in events:
            ranking, truth = event.rank(method), event.truth
            found = [share_found(ranking.ranked[:top], truth) for top in (1, places)]
            agreement = spearmanr(ranking.scores, truth).statistic
            rows.append([regret(ranking, truth, places), *found, agreement])
        return cls(*np.array(rows).T)


def share_found(leaders: Sequence[Id], truth: Floats) -> float:
    return float(np.mean(truth[np.array(leaders)] >= np.sort(truth)[-len(leaders)]))


def least_regret(events: Sequence[Event], places: int) -> Floats:
    """The regrets of whichever method did best on these very events, which favours it."""
    by_method = (
        np.array([regret(event.rank(method), event.truth, places) for event in events])
        for method in METHODS
    )
    return min(by_method, key=np.mean)


def regret_in(contest: Contest, ranking: Ranking, truth: Floats) -> float:
    entrants = contest.among(ranking.ranked)
    deserved = np.sort(truth[entrants])[-contest.places :]
    return float((deserved.mean() - truth[entrants[: contest.places]].mean()) / truth.std())


def claims_kept(events: Iterable[Event], places: int) -> dict[str, Floats]:
    """The outlook's claims of three kinds, each as a row of chances and a row of outcomes."""
    claims: dict[str, list[tuple[float, float]]] = {"confidence": [], "likely": [], "settled": []}
    for number, event in enumerate(events):
        ranking, order = event.rank(draws=DRAWS, seed=number), np.argsort(-event.truth)
        top, first = outlook(ranking, [Contest("top", places), Contest("first", 1)], extra=())
        claims["confidence"].append((top.confidence, share_found(top.leaders, event.truth)))
        claims["likely"] += [
            (odds, p in order[:places]) for p, odds in top.contenders if odds > 0.5
        ]
        if first.settled:
            claims["settled"].append((first.confidence, first.leaders[0] == order[0]))
    return {kind: np.reshape(made, (-1, 2)).T for kind, made in claims.items()}


def forecasts_kept(worlds: Iterable[World], extra: Sequence[int]) -> Floats:
    """Mean confidence after the baseline and after each `extra`: forecast, reached and deserved."""
    rows = []
    for world in worlds:
        size, pairs = world.size, world.even(2)
        contests, views = [Contest("top", size.places)], []
        for more in (0, *extra):
            owed = 2 * size.projects + more - len(pairs)
            pairs = world.focus(pairs, owed, batch=max(size.projects // 10, 10))
            ranking = world.event(pairs).rank(draws=DRAWS, seed=world.seed)
            views += outlook(ranking, contests, rules=size.rules, extra=() if more else extra)
        rows.append(
            [
                [views[0].confidence, *views[0].with_more.values()],
                [view.confidence for view in views],
                [share_found(view.leaders, world.truth) for view in views],
            ]
        )
    means: Floats = np.mean(rows, axis=0)
    return means
