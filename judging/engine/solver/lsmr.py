"""The effects, by scipy's sparse least squares (LSMR: Fong and Saunders, 2011)."""

from collections.abc import Mapping, Sequence

import numpy as np
import scipy

from ..arrays import Floats, Grouping
from .base import Effects

_TOLERANCE = 1e-13  # Projects whose scores are equal must come out so to eight decimals.
_MOST_STEPS = 100_000
_OUT_OF_STEPS = 7  # lsmr's `istop`


def least_squares(
    groupings: Mapping[str, Grouping], y: Floats, penalties: Sequence[Mapping[str, float]]
) -> Effects:
    """Return the effects that fit y best, with a column for each set of penalties.

    Each penalty is a further row of the design, and every column is scaled to length one. The sets
    are solved as one block-diagonal problem, since on a small event the cost is mostly per call.
    """
    sizes = [grouping.size for grouping in groupings.values()]
    starts = np.cumsum([0, *sizes])
    columns = (np.column_stack([g.codes for g in groupings.values()]) + starts[:-1]).ravel()
    rows = np.arange(len(y) + 1) * len(sizes)
    design = scipy.sparse.csr_array((np.ones(len(columns)), columns, rows), (len(y), starts[-1]))
    transposed = design.T
    penalty = np.repeat([[each[name] for each in penalties] for name in groupings], sizes, axis=0)
    scale = (design.sum(axis=0)[:, None] + penalty) ** -0.5
    damping = np.sqrt(penalty) * scale

    def forward(x: Floats) -> Floats:
        x = x.reshape(scale.shape)
        return np.concatenate([design @ (scale * x), damping * x]).ravel()

    def backward(residuals: Floats) -> Floats:
        residuals = residuals.reshape(-1, len(penalties))
        return np.ravel(scale * (transposed @ residuals[: len(y)]) + damping * residuals[len(y) :])

    target = np.repeat(np.append(y, np.zeros(len(scale))), len(penalties))
    operator = scipy.sparse.linalg.LinearOperator(  # type: ignore[call-overload]
        shape=(len(target), scale.size), matvec=forward, rmatvec=backward, dtype=float
    )
    x, stop, *_ = scipy.sparse.linalg.lsmr(
        operator, target, atol=_TOLERANCE, btol=_TOLERANCE, conlim=0, maxiter=_MOST_STEPS
    )
    if stop == _OUT_OF_STEPS:
        raise ArithmeticError("sparse least squares did not converge")
    return dict(zip(groupings, np.split(scale * x.reshape(scale.shape), starts[1:-1]), strict=True))
