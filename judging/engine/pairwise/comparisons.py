"""Comparisons as arrays: checked, and in one canonical order so that theirs cannot matter."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..arrays import Floats, Grouping, Ints
from ..report import Id
from ..scores import Ids, encode, plain_ids

Matrix: TypeAlias = "scipy.sparse.csr_array[np.float64, tuple[int, int]]"


@dataclass(frozen=True)
class Comparisons:
    """Each comparison's judge, winner and loser. A project may be in none of them."""

    judge_ids: list[Id]
    project_ids: list[Id]
    judges: Grouping
    winners: Grouping
    losers: Grouping
    weights: Floats  # What each comparison counts for
    project_tracks: Ints  # Each project's track, as a code

    @classmethod
    def of(
        cls,
        judges: Ids,
        winners: Ids,
        losers: Ids,
        entries: Ids = (),
        tracks: Mapping[Any, Id] | None = None,
        weights: ArrayLike | None = None,
    ) -> "Comparisons":
        if not len(judges) == len(winners) == len(losers):
            raise ValueError(
                "judges, winners and losers must have the same length, "
                f"not {len(judges)}, {len(winners)} and {len(losers)}"
            )
        weight = np.ones(len(judges)) if weights is None else np.asarray(weights, dtype=float)
        if weight.shape != (len(judges),) or not ((weight > 0) & (weight <= 1)).all():
            raise ValueError("weights must be one number per comparison, above 0 and at most 1")
        judge_ids, judge = encode(judges, "judge")
        named = [id_ for ids in (winners, losers, entries) for id_ in plain_ids(ids, "project")]
        project_ids, codes = encode(named, "project")
        winner, loser, _ = np.split(codes, [len(judge), 2 * len(judge)])
        for code in winner[winner == loser]:
            raise ValueError(f"project {project_ids[code]!r} is compared with itself")
        _, project_tracks = encode([(tracks or {}).get(p, "") for p in project_ids], "track")
        order = np.lexsort((weight, judge, loser, winner))
        return cls(
            judge_ids,
            project_ids,
            Grouping(judge[order], len(judge_ids)),
            Grouping(winner[order], len(project_ids)),
            Grouping(loser[order], len(project_ids)),
            weight[order],
            project_tracks,
        )

    def __len__(self) -> int:
        return len(self.judges.codes)

    @property
    def size(self) -> int:
        return len(self.project_ids)

    @property
    def counts(self) -> Ints:
        return self.winners.counts + self.losers.counts

    @cached_property
    def track_count(self) -> int:
        """How many tracks have an effect. One track is no effect."""
        return int(self.project_tracks.max()) + 1 if self.project_tracks.any() else 0

    @cached_property
    def membership(self) -> Matrix:
        """Turns the effects, each project's own and then each track's, into strengths."""
        rows = columns = np.arange(self.size)
        if self.track_count:
            rows, columns = np.tile(rows, 2), np.append(columns, self.size + self.project_tracks)
        shape = self.size, self.size + self.track_count
        return scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)

    @cached_property
    def design(self) -> Matrix:
        """Turns the effects into each winner's lead over its loser."""
        design = self.membership[self.winners.codes] - self.membership[self.losers.codes]
        return scipy.sparse.csr_array(design)

    def leads(self, effects: Floats) -> Floats:
        return np.asarray(self.design @ effects)

    def strengths(self, effects: Floats) -> Floats:
        """Return the strengths above the average project: no comparison shows a shared shift."""
        strengths = np.asarray(self.membership @ effects)
        centred: Floats = strengths - strengths.sum(axis=0) / max(self.size, 1)
        return centred

    def at_both_ends(self, of_winners: Floats, of_losers: Floats) -> Floats:
        """Sum, for each project, over the comparisons that it won and those that it lost."""
        return self.winners.sum(of_winners) + self.losers.sum(of_losers)
