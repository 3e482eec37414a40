"""The standard event, reduced by Gauss-Hermite quadrature to what a review says of a project."""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from ..arrays import Floats

AVERAGE_MARK = 3.2
QUALITY_SD, LENIENCY_SD, NOISE_SD = 0.5, 0.4, 0.55
CRITERIA, CRITERION_SD = 3, 0.4
MARKS = np.arange(1, 6)

_QUALITIES = np.linspace(-6, 6, 97) * QUALITY_SD
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(24)
_WEIGHTS /= _WEIGHTS.sum()


class Scoring(NamedTuple):
    """A review's score. Marks stop at 5, which crowds the best projects and skews their noise."""

    mean: Floats  # Less the average mark
    within: Floats  # Variance for a given judge
    between: Floats  # Variance between judges
    skewness: Floats


def scoring(quality: Floats) -> Scoring:
    return Scoring(*(np.interp(quality, _QUALITIES, table) for table in _tables()))


def typical_variances() -> tuple[float, float, float]:
    """Return the variances of projects, noise and judges that a large event's fit would find."""
    mean, within, between, _ = scoring(QUALITY_SD * _NODES)
    spread, noise, leniency = np.array([(mean - mean @ _WEIGHTS) ** 2, within, between]) @ _WEIGHTS
    return spread, noise, leniency


@cache
def _tables() -> Scoring:
    # The axes are quality, leniency, noise and mark.
    impression = np.add.outer(np.add.outer(_QUALITIES, LENIENCY_SD * _NODES), NOISE_SD * _NODES)
    edges = np.r_[-np.inf, MARKS[1:] - 0.5, np.inf] - AVERAGE_MARK
    chances = np.diff(scipy.special.ndtr((edges - impression[..., None]) / CRITERION_SD))
    score = chances @ MARKS
    # Central moments of the mean of the criteria, for a given impression.
    second, third = (
        (chances * (MARKS - score[..., None]) ** power).sum(axis=-1) / CRITERIA ** (power - 1)
        for power in (2, 3)
    )
    mean = score @ _WEIGHTS @ _WEIGHTS
    gap = score - mean[:, None, None]
    variance = (gap**2 + second) @ _WEIGHTS @ _WEIGHTS
    between = (gap @ _WEIGHTS) ** 2 @ _WEIGHTS
    skewness = (gap**3 + 3 * gap * second + third) @ _WEIGHTS @ _WEIGHTS / variance**1.5
    return Scoring(mean - AVERAGE_MARK, variance - between, between, skewness)
