"""The standard event, reduced by Gauss-Hermite quadrature to what a review says of a project."""

from functools import cache

import numpy as np
from scipy.special import ndtr

from ..arrays import Floats

AVERAGE_MARK = 3.2
QUALITY_SD, LENIENCY_SD, NOISE_SD = 0.5, 0.4, 0.55
CRITERIA, CRITERION_SD = 3, 0.4
MARKS = range(1, 6)

_QUALITIES = np.linspace(-6, 6, 97) * QUALITY_SD
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(24)
_WEIGHTS /= _WEIGHTS.sum()


def scoring(quality: Floats) -> tuple[Floats, Floats, Floats]:
    """At these qualities: the mean score, and a review's variance within and between judges.

    Marks stop at 5, so the best projects stand closer together than their qualities do.
    """
    mean, within, between = (np.interp(quality, _QUALITIES, table) for table in _tables())
    return mean, within, between


def typical_variances() -> tuple[float, float, float]:
    """Of projects, noise and judges, as a fit to a large event would find them."""
    mean, within, between = scoring(QUALITY_SD * _NODES)
    spread, noise, leniency = np.array([(mean - mean @ _WEIGHTS) ** 2, within, between]) @ _WEIGHTS
    return spread, noise, leniency


@cache
def _tables() -> tuple[Floats, Floats, Floats]:
    # Qualities by leniencies by noises.
    impression = np.add.outer(np.add.outer(_QUALITIES, LENIENCY_SD * _NODES), NOISE_SD * _NODES)
    reaches = {m: ndtr((AVERAGE_MARK + impression - m + 0.5) / CRITERION_SD) for m in MARKS[1:]}
    mark = MARKS[0] + np.sum(list(reaches.values()), axis=0)
    square = MARKS[0] ** 2 + sum((2 * m - 1) * chance for m, chance in reaches.items())
    by_judge = mark @ _WEIGHTS
    within = (mark**2 + (square - mark**2) / CRITERIA) @ _WEIGHTS - by_judge**2
    mean = by_judge @ _WEIGHTS
    return mean - AVERAGE_MARK, within @ _WEIGHTS, by_judge**2 @ _WEIGHTS - mean**2
