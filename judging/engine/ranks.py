"""Positions among a field of projects, and their uncertainty, by ranking every draw."""

from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, interval

TIE_CHANCE = 0.1  # With this chance of beating a group's leader, a project joins the group.


def best_first(scores: Floats, unit: float) -> Ints:
    """Return the order of the scores. Those equal but for rounding keep the order they came in."""
    return np.argsort(-np.round(scores / unit, 8), kind="stable")


def chance_above(first: Floats, second: Floats) -> float:
    """Return the share of draws in which the first is higher, a tie counting half."""
    return (1 + float(np.sign(first - second).sum()) / len(first)) / 2


class RankDistribution:
    """Takes a row of draws per project, best project first, and answers in the same order."""

    def __init__(self, draws: Floats) -> None:
        self.draws = draws

    @cached_property
    def _positions(self) -> Ints:
        """Each project's position in each draw, from 1."""
        order = np.argsort(np.negative(self.draws.T, order="C"), axis=1)
        positions = np.empty(order.shape, dtype=np.int32)
        np.put_along_axis(positions, order, np.arange(1, len(self.draws) + 1), axis=1)
        return np.ascontiguousarray(positions.T)

    @cached_property
    def rank_ranges(self) -> list[tuple[int, int]]:
        """The central 90% of each project's positions, widened to hold the one it is listed at."""
        ranges = zip(*interval(self._positions), strict=True)
        return [
            (min(int(low), rank), max(int(high), rank))
            for rank, (low, high) in enumerate(ranges, start=1)
        ]

    def chances_in_top(self, top: int) -> list[float]:
        chances: list[float] = (self._positions <= top).mean(axis=1).tolist()
        return chances

    @cached_property
    def groups(self) -> list[int]:
        groups: list[int] = []
        group = leader = 0
        for place, draws in enumerate(self.draws):
            if place == 0 or chance_above(draws, self.draws[leader]) < TIE_CHANCE:
                group, leader = group + 1, place
            groups.append(group)
        return groups
