"""The base class of rankings, whether fitted to reviews or to comparisons."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, interval
from .ranks import RankDistribution, best_first, chance_above, order_only
from .report import Id, Row
from .scores import sorted_ids


def draw_count(projects: int, *, seed: int, draws: int | None) -> int:
    """Return how many draws to take: by default 4,000, falling to 1,000 for large fields."""
    if seed < 0:
        raise ValueError(f"seed must not be negative, not {seed}")
    if draws is not None and draws < 1:
        raise ValueError(f"draws must be at least 1, not {draws}")
    return draws or max(1000, min(4000, 1_500_000 // max(projects, 1)))


@dataclass(frozen=True)
class PlausibleOrders:
    """A ranking without its fit. It is a quarter of the size, and still tells who may beat whom."""

    ranked: list[Id]  # Best first
    codes: dict[Id, int]
    levels: Ints  # A row per code, and a column per draw. Higher is better.

    def chance_to_beat(self, project: Id, rival: Id) -> float:
        return chance_above(self.levels[self.codes[project]], self.levels[self.codes[rival]])


class Ordering(ABC):
    """The arrays have an entry for each of `ids`, the projects that have a score."""

    def __init__(
        self,
        ids: Sequence[Id],
        *,
        scores: Floats,
        raw: Floats,
        counts: Ints,
        minimum_reviews: int,
        entries: Collection[Id],
        unranked: Collection[Id],
        centre: float = 0.0,
        unit: float = 1.0,
    ) -> None:
        self.scores, self._raw, self._counts = scores, raw, counts
        self._centre, self._unit = centre, unit
        self.minimum_reviews = minimum_reviews
        self.codes = {id_: code for code, id_ in enumerate(ids)}
        enough = [ids[code] for code in self.best_first(scores) if counts[code] >= minimum_reviews]
        self.ranked: list[Id] = [id_ for id_ in enough if id_ not in unranked]  # Best first
        self.unranked: list[Id] = sorted_ids({*entries, *self.codes} - {*self.ranked})
        self._latest: dict[tuple[Id, ...], RankDistribution] = {}

    @property
    @abstractmethod
    def score_draws(self) -> Floats:
        """Plausible true scores: a row per project, and a column per draw."""

    def best_first(self, values: Floats) -> Ints:
        return best_first(values - self._centre, self._unit)

    def rows(self, top: int = 3, *, among: Collection[Id] | None = None) -> list[Row]:
        """Return a row per project, best first and unranked last. `among` narrows the field."""
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        ranked, unranked = _only(among, self.ranked), _only(among, self.unranked)
        rows = [self._unranked_row(id_) for id_ in ranked + unranked]
        ranks = self.rank_distribution(ranked)
        chances = ranks.chances_in_top(top)
        for place, row in enumerate(rows[: len(ranked)]):
            row["rank"] = place + 1
            row["rank_low"], row["rank_high"] = ranks.rank_ranges[place]
            row["p_top"] = chances[place]
            row["group"] = ranks.groups[place]
        return rows

    def chance_to_beat(self, project: Id, rival: Id) -> float:
        """Return the chance that `project` is truly better than `rival`."""
        for id_ in (project, rival):
            if id_ not in self.codes:
                raise ValueError(f"project {id_!r} has no reviews")
        draws = self.score_draws
        return chance_above(draws[self.codes[project]], draws[self.codes[rival]])

    def plausible_orders(self) -> PlausibleOrders:
        return PlausibleOrders(self.ranked, self.codes, order_only(self.score_draws))

    def rank_distribution(self, ranked: list[Id]) -> RankDistribution:
        """Return the distribution of ranks among some ranked projects, given best first."""
        field = tuple(ranked)
        if (found := self._latest.get(field)) is None:
            found = RankDistribution(self.score_draws, [self.codes[p] for p in field])
            self._latest = {field: found}  # They are large, so only the latest are remembered.
        return found

    @cached_property
    def _figures(self) -> list[list[float]]:
        """Each project's raw mean, score and interval."""
        columns = [self._raw, self.scores, *interval(self.score_draws)]
        figures: list[list[float]] = np.column_stack(columns).tolist()
        return figures

    def _unranked_row(self, id_: Id) -> Row:
        code = self.codes.get(id_)
        raw, score, low, high = [None] * 4 if code is None else self._figures[code]
        reviews = 0 if code is None else int(self._counts[code])
        return Row(
            id=id_,
            reviews=reviews,
            raw=raw if reviews else None,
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
