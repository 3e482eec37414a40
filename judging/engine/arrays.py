"""Array types, and sums over the reviews that share a judge, a project or a track."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Differences below this share of the scores' spread are rounding error.
NEGLIGIBLE = 1e-9

_CELLS_AT_ONCE = 400_000  # Few enough to stay in the processor's cache


def blocks(count: int, size: int) -> list[slice]:
    """Split `count` rows or columns of `size` cells each, so that working copies stay small."""
    step = max(_CELLS_AT_ONCE // max(size, 1), 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def divide(top: Floats, bottom: Floats | Ints, otherwise: float = 0.0) -> Floats:
    """Return top / bottom where bottom is positive, and `otherwise` elsewhere."""
    quotient = np.full(top.shape, otherwise)
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient


def interval(draws: Floats | Ints) -> tuple[Floats, Floats]:
    """Return the central 90% of each row."""
    tail, ends = draws.shape[1] // 20, np.empty((len(draws), 2))
    for block in blocks(*draws.shape):
        ends[block] = np.sort(draws[block], axis=1)[:, [tail, -1 - tail]]
    return ends[:, 0], ends[:, 1]


@dataclass(frozen=True)
class Grouping:
    """Which of `size` groups each review belongs to. A group may be empty."""

    codes: Ints
    size: int

    @classmethod
    def single(cls, reviews: int) -> "Grouping":
        return cls(np.zeros(reviews, dtype=np.intp), 1)

    def select(self, keep: Mask) -> "Grouping":
        return Grouping(self.codes[keep], self.size)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=self.size)

    @cached_property
    def members(self) -> list[Ints]:
        """The positions of each group's reviews."""
        return np.split(np.argsort(self.codes, kind="stable"), np.cumsum(self.counts))[:-1]

    def sum(self, values: Floats) -> Floats:
        return np.bincount(self.codes, values, self.size).astype(float, copy=False)

    def mean(self, values: Floats) -> Floats:
        return divide(self.sum(values), self.counts)

    def centre(self, values: Floats) -> Floats:
        """Return each value less the mean of its group."""
        return values - self.mean(values)[self.codes]

    def sd(self, values: Floats, ddof: int) -> Floats:
        """Return each group's standard deviation, or 0 where it has too few values for one."""
        return np.sqrt(divide(self.sum(self.centre(values) ** 2), self.counts - ddof))
