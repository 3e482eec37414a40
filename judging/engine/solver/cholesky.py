"""Exact determinants, leverages and draws, from a dense Cholesky factor of the Schur complement.

With `y` as its last column, one factorisation gives the residual sum of squares as well.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import scipy

from ..arrays import Floats, Grouping, Ints
from .base import Effects, Solution, Solver

_REMEMBERED = 3  # A finite-difference stencil visits three values of each penalty.
_PADDING = 1.0  # Added to y'y, so that a perfect fit is still positive definite.


class CholeskySolver(Solver):
    def __init__(self, groupings: Mapping[str, Grouping], y: Floats) -> None:
        super().__init__(groupings, y)
        self._complements: dict[float, Floats] = {}

    def solve(self, penalties: Mapping[str, float]) -> Solution:
        matrix = self._complement(penalties[self.eliminated_name]).copy()
        diagonal = matrix.reshape(-1)[:: self.width + 2]
        for name, span in self.kept.items():
            diagonal[span] += penalties[name]
        diagonal[-1] += _PADDING
        # It is symmetric, and its transpose is in the order that LAPACK can use in place.
        factor, failed = scipy.linalg.lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError(f"penalties {penalties} leave the effects undetermined")
        return CholeskySolution(self, penalties, factor)

    def _complement(self, penalty: float) -> Floats:
        if penalty not in self._complements:
            if len(self._complements) == _REMEMBERED:
                del self._complements[next(iter(self._complements))]
            weighted = self.cross * (1 / (self.eliminated.counts + penalty))[:, None]
            matrix = self.gram - self.cross.T @ weighted
            dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
            # Symmetric, so either order holds the same numbers.
            self._complements[penalty] = dense if dense.flags.c_contiguous else dense.T
        return self._complements[penalty]


class CholeskySolution(Solution):
    def __init__(self, solver: Solver, penalties: Mapping[str, float], factor: Floats) -> None:
        super().__init__(solver, penalties)
        self.factor = factor  # Lower triangular

    @property
    def sum_of_squares(self) -> float:
        return max(float(self.factor[-1, -1]) ** 2 - _PADDING, 0.0)

    @property
    def log_determinant(self) -> float:
        return float(np.log(self.diagonal).sum() + 2 * np.log(self.factor.diagonal()[:-1]).sum())

    @cached_property
    def leverages(self) -> Floats:
        solver, covariance = self.solver, self._covariance
        codes, columns = solver.eliminated.codes, solver.columns
        spread = self._shares @ covariance
        per_group = 1 / self.diagonal + (self._shares * spread).sum(axis=1)
        leverages: Floats = (
            per_group[codes]
            - 2 * spread[codes[:, None], columns].sum(axis=1)
            + covariance[columns[:, :, None], columns[:, None, :]].sum(axis=(1, 2))
        )
        return leverages

    def errors(self, count: int, rng: np.random.Generator) -> Effects:
        normal = rng.standard_normal((count, self.solver.width + 1)).T
        normal[-1] = 0
        kept, _ = scipy.linalg.lapack.dtrtrs(
            self.factor, normal, lower=True, trans=1, overwrite_b=True
        )
        totals = rng.standard_normal((len(self.diagonal), count))
        totals *= np.sqrt(self.diagonal)[:, None]
        return self._completed(totals, kept)

    def change_without(self, reviews: Ints) -> Effects:
        # Woodbury's identity
        codes = self.solver.eliminated.codes[reviews]
        rows = self._reduced_design[reviews]
        spread = rows @ self._covariance
        hat = rows @ spread.T + (codes[:, None] == codes) / self.diagonal[codes]
        pull = -np.linalg.solve(np.eye(len(reviews)) - hat, self.residuals[reviews])
        return self._completed(Grouping(codes, len(self.diagonal)).sum(pull), pull @ spread)

    def _solve_kept(self, right: Floats) -> Floats:
        kept: Floats = scipy.linalg.lapack.dpotrs(self.factor[:-1, :-1], right, lower=True)[0]
        return kept

    @cached_property
    def _covariance(self) -> Floats:
        """The inverse of the Schur complement, with zeros in y's row and column."""
        lower, _ = scipy.linalg.lapack.dpotri(self.factor[:-1, :-1], lower=True)
        covariance = np.zeros(self.factor.shape)
        np.add(lower, lower.T, out=covariance[:-1, :-1])
        covariance[np.diag_indices(len(lower))] /= 2
        return covariance
