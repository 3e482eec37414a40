"""Positions among a field of projects, and their uncertainty, by ranking every draw."""

from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, blocks, interval

TIE_CHANCE = 0.1  # With this chance of beating a group's leader, a project joins the group.


def best_first(scores: Floats, unit: float) -> Ints:
    """Return the order of the scores. Those equal but for rounding keep the order they came in."""
    return np.argsort(-np.round(scores / unit, 8), kind="stable")


def chance_above(first: Floats | Ints, second: Floats | Ints) -> float:
    """Return the share of draws in which the first is higher, a tie counting half."""
    return (1 + float(np.sign(first - second).sum()) / len(first)) / 2


def order_only(draws: Floats) -> Ints:
    """Return small whole numbers that are in the same order in each draw, ties included."""
    size, count = draws.shape
    levels = np.zeros((size, count), dtype=np.min_scalar_type(-size))
    for block in blocks(count, size):
        values = np.ascontiguousarray(draws[:, block].T)
        order = np.argsort(values, axis=1)
        rises = np.diff(np.take_along_axis(values, order, axis=1)) > 0
        np.put_along_axis(levels[:, block].T, order[:, 1:], rises.cumsum(axis=1), axis=1)
    return levels


class RankDistribution:
    """The positions of some projects, whose `rows` of the draws are given best first."""

    def __init__(self, draws: Floats, rows: list[int]) -> None:
        self.draws, self.rows = draws, rows

    @cached_property
    def _positions(self) -> Ints:
        """Each project's position in each draw, from 1."""
        count, size = self.draws.shape[1], len(self.rows)
        positions = np.empty((count, size), dtype=np.int32)
        rows, places = np.array(self.rows, dtype=np.intp), np.arange(1, size + 1)
        for block in blocks(count, size):
            order = np.argsort(np.negative(self.draws[rows, block].T, order="C"), axis=1)
            np.put_along_axis(positions[block], order, places, axis=1)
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
        for row in self.rows:
            if not groups or chance_above(self.draws[row], self.draws[leader]) < TIE_CHANCE:
                group, leader = group + 1, row
            groups.append(group)
        return groups
