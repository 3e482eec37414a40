"""Which method picks the best winners, on simulated events and on real panels?

Regret is the mean true quality of the true top k less that of the chosen top k, in standard
deviations of quality. Every method sees the same events, so differences are paired.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from judging.engine import METHODS, Ranking, fit
from judging.engine.arrays import Floats

from .data import Columns
from .simulation import Scenario


@dataclass(frozen=True)
class Comparison:
    losses: Floats  # Independent trials by METHODS; lower is better

    @property
    def means(self) -> dict[str, float]:
        return dict(zip(METHODS, self.losses.mean(axis=0).tolist(), strict=True))

    @property
    def best_rival(self) -> str:
        return min((name for name in METHODS if name != "joint"), key=self.means.__getitem__)

    @property
    def excess(self) -> tuple[float, float]:
        """How much more `joint` loses than its best rival, and the standard error of that."""
        by_method = dict(zip(METHODS, self.losses.T, strict=True))
        gaps = by_method["joint"] - by_method[self.best_rival]
        return float(gaps.mean()), float(gaps.std(ddof=1) / np.sqrt(len(gaps)))


def regret(ranking: Ranking, truth: Floats, top: int) -> float:
    chosen = truth[np.array(ranking.ranked[:top])]
    return float((np.sort(truth)[-top:].mean() - chosen.mean()) / truth.std())


def on_simulated(scenario: Scenario, events: int, seed: int, top: int = 3) -> Comparison:
    losses = [
        [regret(event.rank(method), event.truth, top) for method in METHODS]
        for event in scenario.events(events, seed)
    ]
    return Comparison(np.array(losses))


def on_full_panels(
    panels: Iterable[Columns], reviews: int, repeats: int, seed: int, top: int = 3
) -> Comparison:
    """Keep a few judges' marks for each entry, and take the whole panel's mean as the truth."""
    rng, losses = np.random.default_rng(seed), []
    for panel in panels:
        _, judges = np.unique(panel.judges, return_inverse=True)
        _, projects = np.unique(panel.projects, return_inverse=True)
        marks = np.full((projects.max() + 1, judges.max() + 1), np.nan)
        marks[projects, judges] = panel.scores
        trials = [_with_judges_hidden(marks, reviews, top, rng) for _ in range(repeats)]
        losses.append(np.mean(trials, axis=0))
    return Comparison(np.array(losses))


def _with_judges_hidden(
    marks: Floats, reviews: int, top: int, rng: np.random.Generator
) -> list[float]:
    judges = rng.random(marks.shape).argsort(axis=1)[:, :reviews].ravel()
    projects = np.repeat(np.arange(len(marks)), reviews)
    seen, truth = marks[projects, judges], marks.mean(axis=1)
    return [regret(fit(judges, projects, seen, method=method), truth, top) for method in METHODS]
