"""Conjugate gradients (Hestenes and Stiefel, 1952) on many right-hand sides at once.

A graph of reviews or comparisons is too well connected to factor sparsely, and for the same reason
conjugate gradients need few steps. scipy's take one right-hand side at a time.
"""

from collections.abc import Callable

import numpy as np
import scipy

from .arrays import Floats, divide

_MOST_STEPS = 10_000
_LANCZOS_TOLERANCE = 1e-6  # The quadrature's own error is about its square.

Operator = Callable[[Floats], Floats]


def conjugate_gradients(
    times: Operator,
    diagonal: Floats,
    right: Floats,
    tolerance: float,
    history: list[tuple[Floats, Floats]] | None = None,
) -> Floats:
    """Solve times(x) = right for each column, given the positive definite matrix's diagonal.

    `history` is given each step's length, and the share of its direction that the next one keeps.
    """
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
        kept = divide(size, before)
        direction *= kept
        direction += scaled
        if history is not None:
            history.append((step, kept))
    raise ArithmeticError("conjugate gradients did not converge")


def log_determinant(times: Operator, diagonal: Floats, signs: Floats) -> float:
    """Estimate the matrix's log-determinant, from columns of random signs.

    The steps of conjugate gradients hold the Lanczos matrix, whose eigenvalues are the nodes of a
    Gauss quadrature for the trace of the logarithm.
    """
    history: list[tuple[Floats, Floats]] = []
    probes = signs * np.sqrt(diagonal)[:, None]
    conjugate_gradients(times, diagonal, probes, _LANCZOS_TOLERANCE, history)
    means = []
    for column in np.transpose(history):
        step, kept = column[:, column[0] > 0]  # A column that is solved exactly stops early.
        middle = 1 / step + np.append(0, (kept / step)[:-1])
        values, vectors = scipy.linalg.eigh_tridiagonal(middle, (np.sqrt(kept) / step)[:-1])
        means.append(vectors[0] ** 2 @ np.log(values))
    return float(np.log(diagonal).sum() + len(diagonal) * np.mean(means))


def _dot(first: Floats, second: Floats) -> Floats:
    columns: Floats = np.einsum("ij,ij->j", first, second)
    return columns
