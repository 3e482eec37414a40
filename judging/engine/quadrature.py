"""Integrate a smooth density of a few variables: Newton's method, then nodes around its peak.

The nodes are centred and scaled by the peak, as in adaptive Gauss-Hermite quadrature, so the same
rule serves a vague posterior and a sharp one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from .arrays import Floats

LogDensity = Callable[[Floats], float]

_DIFFERENCE = 0.01
_LONGEST_STEP = 1.5
_MOST_STEPS = 60
_MOST_HALVINGS = 12
_LEAST_CURVATURE = 1e-6

_MOST_HERMITE_NODES = 3
_REACH = 2.8
_LEFT_STRETCH = 0.3


@dataclass(frozen=True)
class Peak:
    point: Floats
    curvature: Floats  # Minus the Hessian, made positive definite
    converged: bool


def find_peak(log_density: LogDensity, start: Floats, tolerance: float) -> Peak:
    """Maximise by Newton's method, until a step promises less than `tolerance` in log density."""
    point, height = start, log_density(start)
    for _ in range(_MOST_STEPS):
        gradient, curvature = _derivatives(log_density, point, height)
        step = np.linalg.solve(curvature, gradient)
        promise = gradient @ step / 2
        step /= max(1.0, np.abs(step).max() / _LONGEST_STEP)
        if promise < tolerance:
            return Peak(point + step, curvature, converged=True)
        for _ in range(_MOST_HALVINGS):
            if (reached := log_density(point + step)) > height:
                break
            step /= 2
        else:
            break
        point, height = point + step, reached
    return Peak(point, curvature, converged=False)


def nodes(peak: Peak, orders: Sequence[int], widest: float) -> tuple[Floats, Floats]:
    """Return points, and log weights to add to the log density there.

    `widest` caps the standard deviation in any direction, for a peak that is nearly flat.
    Neighbouring points share their first coordinate.
    """
    values, vectors = np.linalg.eigh(peak.curvature)
    covariance = vectors / np.maximum(values, widest**-2) @ vectors.T
    standard, log_weights = _product_rule(tuple(orders))
    return peak.point + standard @ np.linalg.cholesky(covariance).T, log_weights


@cache
def _product_rule(orders: tuple[int, ...]) -> tuple[Floats, Floats]:
    points, log_weights = zip(*map(_rule, orders), strict=True)
    return np.array(list(product(*points))), np.array(list(product(*log_weights))).sum(axis=1)


def _rule(order: int) -> tuple[Floats, Floats]:
    """Return nodes along one axis, in standard deviations from the peak, and their log weights."""
    if order <= _MOST_HERMITE_NODES:
        points, weights = hermegauss(order)
        return points, np.log(weights) + points**2 / 2
    # A variance that may be zero has a long left tail on the log scale, which Gauss-Hermite
    # nodes miss. This is the trapezoid rule on an axis that is stretched to the left.
    steps = np.linspace(-_REACH, _REACH, order)
    points = steps - _LEFT_STRETCH * (np.expm1(-steps) + steps)
    return points, np.log1p(_LEFT_STRETCH * np.expm1(-steps))


def _derivatives(log_density: LogDensity, point: Floats, height: float) -> tuple[Floats, Floats]:
    shifts = np.eye(len(point)) * _DIFFERENCE
    ahead = np.array([log_density(point + shift) for shift in shifts])
    behind = np.array([log_density(point - shift) for shift in shifts])
    hessian = np.diag(ahead + behind - 2 * height)
    for a, b in combinations(range(len(point)), 2):
        corner = log_density(point + shifts[a] + shifts[b])
        hessian[a, b] = hessian[b, a] = corner - ahead[a] - ahead[b] + height
    # Where the density is not concave, mirroring the curvature still points uphill.
    values, vectors = np.linalg.eigh(hessian / _DIFFERENCE**2)
    curvature = vectors * np.maximum(np.abs(values), _LEAST_CURVATURE) @ vectors.T
    return (ahead - behind) / (2 * _DIFFERENCE), curvature
