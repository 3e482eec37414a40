"""Penalised least squares for crossed effects: |y - sum of effects|^2 + penalty * |effect|^2.

`least_squares` finds the effects that are published. A `Solution` adds what variances, draws and
checks need: from a dense factor while that is small, and by iteration beyond.
"""

from collections.abc import Mapping

from ..arrays import Floats, Grouping
from .base import FIXED, FREE, Effects, Solution, Solver
from .cholesky import CholeskySolver
from .iterative import IterativeSolver
from .lsmr import least_squares

__all__ = ["FIXED", "FREE", "Effects", "Solution", "Solver", "least_squares", "make_solver"]

WIDEST_FACTOR = 1000  # Its cost grows with the cube of this, and its size with the square.
_REVIEWS_AT_WIDEST = 40_000  # With more, a factor may grow as they do: iterating costs more, too.


def make_solver(groupings: Mapping[str, Grouping], y: Floats, *, exact: bool = False) -> Solver:
    """Return the solver that suits the problem's size, or with `exact` always the dense one."""
    sizes = [grouping.size for grouping in groupings.values()]
    widest = WIDEST_FACTOR * max(len(y) / _REVIEWS_AT_WIDEST, 1) ** 0.5
    is_small = sum(sizes) - max(sizes) <= widest
    return (CholeskySolver if exact or is_small else IterativeSolver)(groupings, y)
