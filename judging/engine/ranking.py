"""Fitting a ranking, with its uncertainty, to reviews."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .estimate import Draws, Estimate
from .methods import method_named
from .ordering import Ordering, draw_count
from .report import Id
from .scores import Ids, Scores, plain_ids


def fit(
    judges: Ids,
    projects: Ids,
    scores: ArrayLike,
    *,
    method: str = "joint",
    tracks: Mapping[Any, Id] | None = None,
    scale: tuple[float, float] | None = None,
    seed: int = 0,
    entries: Ids = (),
    unranked: Ids = (),
    draws: int | None = None,
    exact: bool = False,
) -> "Ranking":
    """Rank the projects, given each review's judge, project and score.

    `tracks` maps a project to its track, so that `joint` can allow for tracks of different
    strength. `scale` is the lowest and highest possible score, so that it can allow for marks
    that crowd an end. `entries` are listed even without a review. The reviews of `unranked`
    projects count towards their judges' habits only. `draws` is the number of posterior draws
    behind the intervals and odds: by default 4,000, falling to 1,000 for large fields. With
    thousands of judges and projects the likelihood is estimated, unless `exact` is set.
    """
    estimator = method_named(method)
    table = Scores.of(judges, projects, scores, tracks, scale, exact)
    count = draw_count(table.projects.size, seed=seed, draws=draws)
    return Ranking(
        table,
        estimator(table) if len(table) else None,
        entries=plain_ids(entries, "project"),
        unranked=set(plain_ids(unranked, "project")),
        seed=seed,
        draws=count,
    )


class Ranking(Ordering):
    """A fitted ranking. `estimate` is None when there are no reviews."""

    def __init__(
        self,
        table: Scores,
        estimate: Estimate | None,
        *,
        entries: Collection[Id],
        unranked: Collection[Id],
        seed: int,
        draws: int,
    ) -> None:
        self.table, self.estimate = table, estimate
        self._seed, self._draw_count = seed, draws
        super().__init__(
            table.project_ids,
            scores=estimate.scores if estimate else np.empty(0),
            raw=table.projects.mean(table.values),
            counts=table.projects.counts,
            minimum_reviews=1 if table.judges.size == 1 else 2,
            entries=entries,
            unranked=unranked,
            centre=table.centre,
            unit=table.unit,
        )

    @cached_property
    def draws(self) -> Draws:
        if self.estimate is None:
            nothing = np.empty((0, self._draw_count))
            return Draws(nothing, nothing)
        return self.estimate.draw(self._draw_count, np.random.default_rng(self._seed))

    @property
    def score_draws(self) -> Floats:
        return self.draws.scores
