"""`fit`: from three columns of reviews to a ranking that says how little it knows."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import interval
from .estimate import Draws, Estimate
from .methods import method_named
from .report import Id, Row
from .scores import Ids, Scores, plain_ids, sorted_ids
from .standings import Standings, best_first, chance_above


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
) -> "Ranking":
    """Rank the projects, given each review's judge, project and score.

    `tracks` maps a project to its track, so that `joint` can allow for tracks of different
    strength. `scale` is the lowest and highest possible score, so that it can allow for marks
    that crowd an end. `entries` are listed even without a review. The reviews of `unranked`
    projects count towards their judges' habits only. `draws` is the number of posterior draws
    behind the intervals and odds: by default 4,000, falling to 1,000 for large fields.
    """
    estimator = method_named(method)
    if seed < 0:
        raise ValueError(f"seed must not be negative, not {seed}")
    if draws is not None and draws < 1:
        raise ValueError(f"draws must be at least 1, not {draws}")
    table = Scores.of(judges, projects, scores, tracks, scale)
    return Ranking(
        table,
        estimator(table) if len(table) else None,
        entries=plain_ids(entries, "project"),
        unranked=set(plain_ids(unranked, "project")),
        seed=seed,
        draws=draws or max(1000, min(4000, 1_500_000 // max(table.projects.size, 1))),
    )


class Ranking:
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
        self.minimum_reviews = 1 if table.judges.size == 1 else 2
        self.scores = estimate.scores if estimate else np.empty(0)
        self.codes = {id_: code for code, id_ in enumerate(table.project_ids)}
        enough = table.projects.counts >= self.minimum_reviews
        order = best_first(self.scores - table.centre, table.unit)
        ids = [table.project_ids[code] for code in order if enough[code]]
        self.ranked: list[Id] = [id_ for id_ in ids if id_ not in unranked]  # Best first
        self.unranked: list[Id] = sorted_ids({*entries, *self.codes} - {*self.ranked})
        self._latest: dict[tuple[Id, ...], Standings] = {}

    @cached_property
    def draws(self) -> Draws:
        if self.estimate is None:
            nothing = np.empty((0, self._draw_count))
            return Draws(nothing, nothing)
        return self.estimate.draw(self._draw_count, np.random.default_rng(self._seed))

    def rows(self, top: int = 3, *, among: Collection[Id] | None = None) -> list[Row]:
        """Best first and unranked last; with `among`, as if only those projects competed."""
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        ranked, unranked = _only(among, self.ranked), _only(among, self.unranked)
        rows = [self._unranked_row(id_) for id_ in ranked + unranked]
        standings = self.standings(ranked)
        chances = standings.chances_in_top(top)
        for place, row in enumerate(rows[: len(ranked)]):
            row["rank"] = place + 1
            row["rank_low"], row["rank_high"] = standings.rank_ranges[place]
            row["p_top"] = chances[place]
            row["group"] = standings.groups[place]
        return rows

    def chance_to_beat(self, project: Id, rival: Id) -> float:
        """The chance that `project` is truly better than `rival`."""
        for id_ in (project, rival):
            if id_ not in self.codes:
                raise ValueError(f"project {id_!r} has no reviews")
        draws = self.draws.scores
        return chance_above(draws[self.codes[project]], draws[self.codes[rival]])

    def standings(self, ranked: list[Id]) -> Standings:
        """The standings of some ranked projects, given best first."""
        field = tuple(ranked)
        if field not in self._latest:  # They are large, so only the latest are remembered.
            self._latest = {field: Standings(self.draws.scores[[self.codes[p] for p in field]])}
        return self._latest[field]

    @cached_property
    def _figures(self) -> list[list[float]]:
        """Each project's raw mean, score and interval."""
        raw = self.table.projects.mean(self.table.values)
        low, high = interval(self.draws.scores)
        figures: list[list[float]] = np.column_stack([raw, self.scores, low, high]).tolist()
        return figures

    def _unranked_row(self, id_: Id) -> Row:
        code = self.codes.get(id_)
        raw, score, low, high = [None] * 4 if code is None else self._figures[code]
        return Row(
            id=id_,
            reviews=0 if code is None else int(self.table.projects.counts[code]),
            raw=raw,
            score=score,
            score_low=low,
            score_high=high,
            rank=None,
            rank_low=None,
            rank_high=None,
            p_top=None,
            group=None,
        )


def _only(among: Collection[Id] | None, ids: list[Id]) -> list[Id]:
    if among is None:
        return ids
    wanted = set(among)
    return [id_ for id_ in ids if id_ in wanted]
