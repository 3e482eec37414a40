"""Conjugate gradients (Hestenes and Stiefel, 1952) on many right-hand sides at once.

A comparison graph is too well connected to factor sparsely, and for the same reason conjugate
gradients need only a dozen or so steps. scipy's take one right-hand side at a time.
"""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, divide

_MOST_STEPS = 2000


def conjugate_gradients(
    times: Callable[[Floats], Floats], diagonal: Floats, right: Floats, tolerance: float
) -> Floats:
    """Solve times(x) = right for each column, given the positive definite matrix's diagonal."""
    inverse = 1 / diagonal[:, None]
    solution, residual = np.zeros_like(right), right.copy()
    direction = residual * inverse
    size = _dot(residual, direction)
    small = size * tolerance**2
    for _ in range(_MOST_STEPS):
        if (size <= small).all():
            return solution
        image = times(direction)
        step = divide(size, _dot(direction, image))
        solution += step * direction
        image *= step
        residual -= image
        scaled = np.multiply(residual, inverse, out=image)
        size, before = _dot(residual, scaled), size
        direction *= divide(size, before)
        direction += scaled
    raise ArithmeticError("conjugate gradients did not converge")


def _dot(first: Floats, second: Floats) -> Floats:
    columns: Floats = np.einsum("ij,ij->j", first, second)
    return columns
