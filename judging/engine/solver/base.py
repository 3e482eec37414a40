"""The normal equations, reduced to a Schur complement.

Each effect's own block is diagonal, so the largest is eliminated outright. What is kept is usually
judges, tracks and the mean. `y` rides along as a last kept column.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from ..arrays import Floats, Grouping, Ints

FREE = 1e-12  # A penalty that leaves an effect alone, yet keeps an empty group solvable.
FIXED = 1e12  # A penalty that holds an effect at zero.

_DENSE_CELLS = 50_000  # Below this, scipy.sparse's overhead costs more than the zeros do.

Effects = dict[str, Floats]
Matrix = Any  # A numpy or a scipy.sparse array: only the operators they share are used.


class Solver(ABC):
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
        self.gram = self.design.T @ self.design

    @abstractmethod
    def solve(self, penalties: Mapping[str, float]) -> "Solution":
        """Return the fit at these penalties, one for each effect."""

    def _sum_rows(self, into: Ints, rows: int) -> Matrix:
        """Return the kept columns and y, with each review added to the row `into` names."""
        columns = np.column_stack([self.columns, np.full(len(self.y), self.width)])
        entries = np.column_stack([np.ones(self.columns.shape), self.y]).ravel()
        places = np.repeat(into, columns.shape[1]), columns.ravel()
        shape = rows, self.width + 1
        if len(self.y) * self.width > _DENSE_CELLS:
            return scipy.sparse.csr_array((entries, places), shape=shape)
        matrix = np.zeros(shape)
        np.add.at(matrix, places, entries)
        return matrix


class Solution(ABC):
    """The fit at one set of penalties, which is also a normal posterior for the effects."""

    def __init__(self, solver: Solver, penalties: Mapping[str, float]) -> None:
        self.solver, self.penalties = solver, penalties
        # The eliminated block of the normal equations
        self.diagonal = solver.eliminated.counts + float(penalties[solver.eliminated_name])

    @property
    @abstractmethod
    def sum_of_squares(self) -> float:
        """The minimum reached, penalties included."""

    @property
    @abstractmethod
    def log_determinant(self) -> float:
        """The log-determinant of the normal equations."""

    @property
    @abstractmethod
    def leverages(self) -> Floats:
        """The diagonal of the hat matrix: how much each review counts in its own prediction."""

    @abstractmethod
    def errors(self, count: int, rng: np.random.Generator) -> Effects:
        """Draw `count` columns of posterior errors in the effects, for noise of variance 1."""

    @abstractmethod
    def change_without(self, reviews: Ints) -> Effects:
        """Return how the effects move if these reviews are left out."""

    @abstractmethod
    def _solve_kept(self, right: Floats) -> Floats:
        """Solve by the Schur complement. Neither vector has a place for y."""

    @cached_property
    def effects(self) -> Effects:
        return self.change_with(self.solver.y)

    @cached_property
    def residuals(self) -> Floats:
        fitted = [self.effects[name][g.codes] for name, g in self.solver.groupings.items()]
        residuals: Floats = self.solver.y - sum(fitted)
        return residuals

    def change_with(self, shift: Floats) -> Effects:
        """Return how the effects move if `shift` is added to y."""
        solver = self.solver
        totals = solver.eliminated.sum(shift)
        right = (shift - (totals / self.diagonal)[solver.eliminated.codes]) @ solver.design
        return self._completed(totals, np.append(self._solve_kept(right[:-1]), 0))

    @cached_property
    def _shares(self) -> Matrix:
        """How much of each kept column each eliminated effect absorbs."""
        return self.solver.cross * (1 / self.diagonal)[:, None]

    @cached_property
    def _reduced_design(self) -> Matrix:
        """The kept columns, less what the eliminated effect absorbs of them."""
        absorbed = scipy.sparse.csr_array(self._shares)[self.solver.eliminated.codes]
        return scipy.sparse.csr_array(self.solver.design) - absorbed

    def _completed(self, totals: Floats, kept: Floats) -> Effects:
        """Return every effect, from the kept ones and the eliminated block's right-hand side."""
        eliminated = ((totals - self.solver.cross @ kept).T / self.diagonal).T
        effects = {name: kept[span] for name, span in self.solver.kept.items()}
        return effects | {self.solver.eliminated_name: eliminated}
