"""A round's reviews as they were given, and the rubric that turns their marks into scores."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .arrays import Floats
from .report import Scale

EXACT_PLACES = 8  # Totals are rounded to these, so that 93 is not 92.99999999999999.


@dataclass(frozen=True)
class Criterion:
    key: str
    weight: float
    low: float
    high: float
    lower_is_better: bool = False  # Its marks are then turned round on their scale

    def pull(self, *, points: bool) -> float:
        """Return its weight on the common scale. In a sum, a longer scale weighs more."""
        return self.weight * (self.high - self.low) if points else self.weight


@dataclass(frozen=True)
class Review:
    judge: str
    project: str
    marks: Mapping[str, float]  # By criterion key; a key that is not in the rubric is ignored


@dataclass(frozen=True)
class Panel:
    criteria: Sequence[Criterion]
    reviews: Sequence[Review]
    projects: Sequence[str]  # Every entry, reviewed or not
    tracks: Mapping[str, str] = field(default_factory=dict)  # Project to track
    # A later copy to the earliest one, in order of submission.
    duplicates: Mapping[str, str] = field(default_factory=dict)
    points: bool = False  # Whether a review's marks are added up, each times its weight


class Rubric:
    """A review's score is the weighted mean of the marks it has, on one common scale.

    With `points`, that scale runs from the least total to the greatest. The mean of a whole
    review is then its total, and a review that lacks a mark is scaled up from those it has.
    """

    def __init__(self, criteria: Sequence[Criterion], *, points: bool = False) -> None:
        _check(criteria)
        self.criteria, self.points = sorted(criteria, key=lambda criterion: criterion.key), points
        self.weights = np.array([c.pull(points=points) for c in self.criteria], dtype=float)
        # Among equally common scales, the first in the rubric wins.
        scales = Counter((criterion.low, criterion.high) for criterion in criteria)
        low, high = max(scales, key=scales.__getitem__, default=(0, 1))
        if points and criteria:
            low = round(sum(c.weight * c.low for c in self.criteria), EXACT_PLACES)
            high = round(sum(c.weight * c.high for c in self.criteria), EXACT_PLACES)
        self.scale = Scale(low=float(low), high=float(high))
        # A total, or a mean of turned marks, says little without the best that it could be.
        is_plain = not points and not any(c.lower_is_better for c in criteria)
        self.out_of = None if is_plain else self.scale["high"]

    def can_score(self, review: Review) -> bool:
        return any(c.weight > 0 and c.key in review.marks for c in self.criteria)

    def marks(self, reviews: Sequence[Review]) -> Floats:
        """Return reviews by criteria on the common scale, with NaN for a missing mark."""
        marks = np.array(
            [[_mark(review, criterion) for criterion in self.criteria] for review in reviews],
            dtype=float,
        ).reshape(len(reviews), len(self.criteria))
        lows = np.array([criterion.low for criterion in self.criteria], dtype=float)
        highs = np.array([criterion.high for criterion in self.criteria], dtype=float)
        stretch = (self.scale["high"] - self.scale["low"]) / (highs - lows)
        mapped: Floats = self.scale["low"] + (marks - lows) * stretch
        return mapped

    def scores(self, marks: Floats, weights: Floats | None = None) -> Floats:
        weights = self.weights if weights is None else weights
        total = (~np.isnan(marks) * weights).sum(axis=1)
        scores: Floats = np.nansum(marks * weights, axis=1) / total
        return scores.round(EXACT_PLACES) if self.points else scores


def _mark(review: Review, criterion: Criterion) -> float:
    mark = review.marks.get(criterion.key)
    if mark is None:
        return math.nan
    if not math.isfinite(mark):
        raise ValueError(
            f"judge {review.judge!r} gave project {review.project!r} a mark of {mark} "
            f"for {criterion.key!r}: marks must be finite, not NaN"
        )
    return criterion.low + criterion.high - mark if criterion.lower_is_better else mark


def _check(criteria: Sequence[Criterion]) -> None:
    for key, count in Counter(criterion.key for criterion in criteria).items():
        if count > 1:
            raise ValueError(f"criterion {key!r} appears {count} times")
    for criterion in criteria:
        if not 0 <= criterion.weight < math.inf:
            raise ValueError(f"criterion {criterion.key!r} needs a finite weight of 0 or more")
        if not -math.inf < criterion.low < criterion.high < math.inf:
            raise ValueError(f"criterion {criterion.key!r} needs a finite low below its high")
    if criteria and not any(criterion.weight for criterion in criteria):
        raise ValueError("at least one criterion needs a weight above 0")
