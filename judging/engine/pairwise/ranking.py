"""Fitting a ranking, with its uncertainty, to comparisons."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..allocation import Contest
from ..arrays import Floats, divide
from ..ordering import Ordering, draw_count
from ..report import Id
from ..scores import Ids, plain_ids
from .comparisons import Comparisons
from .strengths import EXACT, TIED_SPREAD, USUAL_SPREAD, Strengths, fit_strengths


def fit_comparisons(
    judges: Ids,
    winners: Ids,
    losers: Ids,
    *,
    weights: ArrayLike | None = None,
    tracks: Mapping[Any, Id] | None = None,
    seed: int = 0,
    entries: Ids = (),
    unranked: Ids = (),
    draws: int | None = None,
    reliability: Mapping[Any, float] | None = None,
    spread: float | None = None,
    tie_break: bool = False,
    tolerance: float = EXACT,
) -> "ComparisonRanking":
    """Rank the projects, given each comparison's judge, winner and loser.

    In the rows, `reviews` counts a project's comparisons, `raw` is the share that it won, and
    `score` is its strength in logits above the average project. `entries` that were never compared
    have the prior's score and interval, and no rank. Each judge's `reliability`, from 0 to 1, and
    the `spread` of the strengths are estimated unless given, and a `tie_break` expects half
    the usual spread. `weights` below 1 make comparisons count for less. The rest is as for `fit`.
    """
    table = Comparisons.of(judges, winners, losers, entries, tracks, weights)
    count = draw_count(table.size, seed=seed, draws=draws)
    if spread is not None and not 0 < spread < np.inf:
        raise ValueError(f"spread must be a finite number above 0, not {spread}")
    fixed = None if reliability is None else _of_each_judge(reliability, table)
    usual = TIED_SPREAD if tie_break else USUAL_SPREAD
    strengths = fit_strengths(
        table, reliability=fixed, spread=spread, usual_spread=usual, tolerance=tolerance
    )
    return ComparisonRanking(strengths, set(plain_ids(unranked, "project")), seed, count)


class ComparisonRanking(Ordering):
    def __init__(
        self, strengths: Strengths, set_aside: Collection[Id], seed: int, draws: int
    ) -> None:
        self.strengths, self.table, self.set_aside = strengths, strengths.table, set_aside
        self._seed, self._draw_count = seed, draws
        super().__init__(
            self.table.project_ids,
            scores=strengths.scores,
            raw=divide(self.table.winners.counts.astype(float), self.table.counts),
            counts=self.table.counts,
            minimum_reviews=1,
            entries=(),
            unranked=set_aside,
        )

    def entrants(self, contest: Contest) -> list[Id]:
        """Return the projects that could win the prize, compared yet or not."""
        return contest.among(id_ for id_ in self.codes if id_ not in self.set_aside)

    @cached_property
    def score_draws(self) -> Floats:
        return self.strengths.draw(self._draw_count, np.random.default_rng(self._seed))


def _of_each_judge(reliability: Mapping[Any, float], table: Comparisons) -> Floats:
    for judge in table.judge_ids:
        if not 0 <= reliability.get(judge, np.nan) <= 1:
            raise ValueError(f"judge {judge!r} needs a reliability from 0 to 1")
    return np.array([reliability[judge] for judge in table.judge_ids], dtype=float)
