"""A round's reviews as they were given, and the rubric that turns their marks into scores."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .arrays import Floats
from .report import Scale


@dataclass(frozen=True)
class Criterion:
    key: str
    weight: float
    low: float
    high: float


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


class Rubric:
    """A review's score is the weighted mean of the marks it has, on one common scale."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        _check(criteria)
        self.criteria = sorted(criteria, key=lambda criterion: criterion.key)
        self.weights = np.array([criterion.weight for criterion in self.criteria], dtype=float)
        # Among equally common scales, the first in the rubric wins.
        scales = Counter((criterion.low, criterion.high) for criterion in criteria)
        low, high = max(scales, key=scales.__getitem__, default=(0, 1))
        self.scale = Scale(low=float(low), high=float(high))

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
        return scores


def _mark(review: Review, criterion: Criterion) -> float:
    mark = review.marks.get(criterion.key)
    if mark is None:
        return math.nan
    if not math.isfinite(mark):
        raise ValueError(
            f"judge {review.judge!r} gave project {review.project!r} a mark of {mark} "
            f"for {criterion.key!r}: marks must be finite, not NaN"
        )
    return mark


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
