"""Penalised least squares for crossed effects, by Cholesky factorisation of a Schur complement.

Minimises |y - sum of effects|^2 + sum of penalty * |effect|^2. In the normal equations each
effect's own block is diagonal, so the largest is eliminated outright, and what is kept (usually
judges, tracks and the mean) is small enough to factor densely. `y` rides along as a last kept
column: one factorisation then gives the determinant and the residual sum of squares as well.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from .arrays import Floats, Grouping, Ints

FREE = 1e-12  # A penalty that leaves an effect alone, yet keeps an empty group solvable.
FIXED = 1e12  # A penalty that holds an effect at zero.

_DENSE_CELLS = 50_000  # Below this, scipy.sparse's overhead costs more than the zeros do.
_REMEMBERED = 3  # A finite-difference stencil visits three values of each penalty.
_PADDING = 1.0  # Added to y'y, so that a perfect fit is still positive definite.

Effects = dict[str, Floats]
Matrix = Any  # A numpy or a scipy.sparse array: only the operators they share are used.


class Solver:
    """The parts of one problem that do not depend on the penalties."""

    def __init__(self, groupings: Mapping[str, Grouping], y: Floats) -> None:
        self.groupings, self.y = groupings, y
        self.eliminated_name = max(groupings, key=lambda name: groupings[name].size)
        self.eliminated = groupings[self.eliminated_name]
        self.kept: dict[str, slice] = {}
        self.width = 0
        for name, grouping in groupings.items():
            if name != self.eliminated_name:
                self.kept[name] = slice(self.width, self.width + grouping.size)
                self.width += grouping.size
        # Each review's place among the kept columns, one per kept effect.
        self.columns = np.column_stack(
            [groupings[name].codes + span.start for name, span in self.kept.items()]
        )
        self.design = self._sum_rows(np.arange(len(y)), len(y))
        self.cross = self._sum_rows(self.eliminated.codes, self.eliminated.size)
        self._gram = self.design.T @ self.design
        self._complements: dict[float, Floats] = {}

    def solve(self, penalties: Mapping[str, float]) -> "Solution":
        penalty = penalties[self.eliminated_name]
        diagonal = self.eliminated.counts.astype(float) + penalty
        matrix = self._complement(penalty).copy()
        matrix_diagonal = matrix.reshape(-1)[:: self.width + 2]
        for name, span in self.kept.items():
            matrix_diagonal[span] += penalties[name]
        matrix_diagonal[-1] += _PADDING
        # It is symmetric, and its transpose is in the order that LAPACK can use in place.
        factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError(f"penalties {penalties} leave the effects undetermined")
        return Solution(self, penalties, diagonal, factor)

    def _complement(self, penalty: float) -> Floats:
        if penalty not in self._complements:
            if len(self._complements) == _REMEMBERED:
                del self._complements[next(iter(self._complements))]
            weighted = self.cross * (1 / (self.eliminated.counts + penalty))[:, None]
            self._complements[penalty] = _dense(self._gram - self.cross.T @ weighted)
        return self._complements[penalty]

    def _sum_rows(self, into: Ints, rows: int) -> Matrix:
        """The kept columns and y, with each review added to row `into`; sparse unless small."""
        columns = np.column_stack([self.columns, np.full(len(self.y), self.width)])
        entries = np.column_stack([np.ones(self.columns.shape), self.y]).ravel()
        places = np.repeat(into, columns.shape[1]), columns.ravel()
        shape = rows, self.width + 1
        if len(self.y) * self.width > _DENSE_CELLS:
            return sparse.csr_array((entries, places), shape=shape)
        matrix = np.zeros(shape)
        np.add.at(matrix, places, entries)
        return matrix


@dataclass(frozen=True)
class Solution:
    """The fit at one set of penalties, which is also a normal posterior for the effects."""

    solver: Solver
    penalties: Mapping[str, float]
    diagonal: Floats  # The eliminated block of the normal equations
    factor: Floats  # Lower Cholesky factor of its Schur complement

    @property
    def sum_of_squares(self) -> float:
        """The minimum reached, penalties included."""
        return max(float(self.factor[-1, -1]) ** 2 - _PADDING, 0.0)

    @property
    def log_determinant(self) -> float:
        """Of the normal equations."""
        return float(np.log(self.diagonal).sum() + 2 * np.log(self.factor.diagonal()[:-1]).sum())

    @cached_property
    def effects(self) -> Effects:
        # Back substitution, with y's own coefficient held at -1.
        target = np.zeros(self.solver.width + 1)
        target[-1] = -self.factor[-1, -1]
        kept, _ = lapack.dtrtrs(self.factor, target, lower=True, trans=1)
        return self._completed(np.zeros(len(self.diagonal)), kept)

    @cached_property
    def residuals(self) -> Floats:
        fitted = [self.effects[name][g.codes] for name, g in self.solver.groupings.items()]
        residuals: Floats = self.solver.y - sum(fitted)
        return residuals

    def errors(self, count: int, rng: np.random.Generator) -> Effects:
        """`count` columns of posterior errors in the effects, for noise of variance 1."""
        normal = rng.standard_normal((count, self.solver.width + 1)).T
        normal[-1] = 0
        kept, _ = lapack.dtrtrs(self.factor, normal, lower=True, trans=1, overwrite_b=True)
        totals = rng.standard_normal((len(self.diagonal), count))
        totals *= np.sqrt(self.diagonal)[:, None]
        return self._completed(totals, kept)

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of the hat matrix: how much each review counts in its own prediction."""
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

    def change_with(self, shift: Floats) -> Effects:
        """How the effects move if `shift` is added to y."""
        kept = self._covariance @ (shift @ self._reduced_design)
        return self._completed(self.solver.eliminated.sum(shift), kept)

    def change_without(self, reviews: Ints) -> Effects:
        """How the effects move if these reviews are left out: exact, by Woodbury's identity."""
        codes = self.solver.eliminated.codes[reviews]
        rows = self._reduced_design[reviews]
        spread = rows @ self._covariance
        hat = rows @ spread.T + (codes[:, None] == codes) / self.diagonal[codes]
        pull = -np.linalg.solve(np.eye(len(reviews)) - hat, self.residuals[reviews])
        return self._completed(Grouping(codes, len(self.diagonal)).sum(pull), pull @ spread)

    @cached_property
    def _covariance(self) -> Floats:
        """The inverse of the Schur complement, with zeros in y's row and column."""
        lower, _ = lapack.dpotri(self.factor[:-1, :-1], lower=True)
        covariance = np.zeros(self.factor.shape)
        np.add(lower, lower.T, out=covariance[:-1, :-1])
        covariance[np.diag_indices(len(lower))] /= 2
        return covariance

    @cached_property
    def _shares(self) -> Matrix:
        """How much of each kept column each eliminated effect absorbs."""
        return self.solver.cross * (1 / self.diagonal)[:, None]

    @cached_property
    def _reduced_design(self) -> Matrix:
        """The kept columns, less what the eliminated effect absorbs of them."""
        absorbed = sparse.csr_array(self._shares)[self.solver.eliminated.codes]
        return sparse.csr_array(self.solver.design) - absorbed

    def _completed(self, totals: Floats, kept: Floats) -> Effects:
        """Every effect, from the kept ones and the right-hand side of the eliminated block."""
        eliminated = ((totals - self.solver.cross @ kept).T / self.diagonal).T
        effects = {name: kept[span] for name, span in self.solver.kept.items()}
        return effects | {self.solver.eliminated_name: eliminated}


def _dense(matrix: Matrix) -> Floats:
    dense: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    # Symmetric, so either order holds the same numbers.
    return dense if dense.flags.c_contiguous else dense.T
