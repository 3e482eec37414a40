"""Determinants, leverages and draws by conjugate gradients, in time and memory linear in the data.

The log-determinant is estimated by stochastic Lanczos quadrature (Ubaru, Chen and Saad, 2017), and
the leverages by Hutchinson's method. Their random probes are the same at every penalty, so the
likelihood stays smooth, and they do not depend on the seed or on what the judges are called.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import scipy

from ..arrays import Floats, Ints, blocks
from ..linear import conjugate_gradients, log_determinant
from .base import Effects, Matrix, Solution, Solver

_DETERMINANT_PROBES, _LEVERAGE_PROBES = 8, 64
_PRECISE, _ROUGH = 1e-10, 1e-4  # The residual left for effects, and for anything random


class IterativeSolver(Solver):
    def solve(self, penalties: Mapping[str, float]) -> Solution:
        return IterativeSolution(self, penalties)

    @cached_property
    def probes(self) -> Floats:
        """Columns of random signs, with a row for each kept column of the design."""
        rng, projects = np.random.default_rng(0), self.groupings["project"]
        # An auditor's bundle renames the judges, so rows are dealt by a hash of what each scored.
        hashes = rng.random(projects.size)[projects.codes] * (self.y + 100) @ self.design
        signs = rng.choice([-1.0, 1.0], (self.width, _LEVERAGE_PROBES))
        places = [span.start + hashes[span].argsort().argsort() for span in self.kept.values()]
        return np.take(signs, np.concatenate(places), axis=0)


class IterativeSolution(Solution):
    solver: IterativeSolver

    def __init__(self, solver: IterativeSolver, penalties: Mapping[str, float]) -> None:
        super().__init__(solver, penalties)
        sizes = [solver.groupings[name].size for name in solver.kept]
        self._penalty = np.repeat([float(penalties[name]) for name in solver.kept], sizes)
        # The Schur complement is `gram - absorbed' absorbed`. Formed, it could be dense.
        gram: Matrix = scipy.sparse.csr_array(solver.gram[:-1, :-1])
        cross: Matrix = scipy.sparse.csr_array(solver.cross[:, :-1])
        self._gram = gram + scipy.sparse.diags_array(self._penalty)
        self._absorbed: Matrix = scipy.sparse.diags_array(self.diagonal**-0.5) @ cross
        self._transposed = self._absorbed.T
        self._kept_diagonal = self._gram.diagonal() - self._absorbed.power(2).sum(axis=0)

    @cached_property
    def sum_of_squares(self) -> float:
        return max(float(self.residuals @ self.solver.y), 0.0)

    @cached_property
    def log_determinant(self) -> float:
        signs = self.solver.probes[:, :_DETERMINANT_PROBES]
        kept = log_determinant(self._times, self._kept_diagonal, signs)
        return float(np.log(self.diagonal).sum()) + kept

    @cached_property
    def leverages(self) -> Floats:
        rows, diagonal = self._reduced_design[:, :-1], self._kept_diagonal
        least = 1 / self.diagonal[self.solver.eliminated.codes]
        # The part due to the diagonal is exact, which leaves little to chance.
        leverages = least + rows.power(2) @ (1 / diagonal)
        for block in blocks(_LEVERAGE_PROBES, len(least)):
            probes = self.solver.probes[:, block] / np.sqrt(diagonal)[:, None]
            rest = self._solve(probes * diagonal[:, None], _ROUGH) - probes
            leverages += np.einsum("ij,ij->i", rows @ rest, rows @ probes) / _LEVERAGE_PROBES
        # No review is less predictable from the others than from the prior alone.
        prior = 1 + sum(1 / penalty for penalty in self.penalties.values() if penalty)
        clipped: Floats = np.clip(leverages, least, prior / (1 + prior))
        return clipped

    def errors(self, count: int, rng: np.random.Generator) -> Effects:
        # The fit to pure noise, in the reviews and in the priors, has the posterior's covariance.
        solver, reviews = self.solver, len(self.solver.y)
        groups: Matrix = scipy.sparse.csr_array(
            (np.ones(reviews), (solver.eliminated.codes, np.arange(reviews))),
            shape=(len(self.diagonal), reviews),
        )
        totals = rng.standard_normal((len(self.diagonal), count))
        totals *= np.sqrt(self.penalties[solver.eliminated_name])
        kept = np.zeros((solver.width + 1, count))
        for block in blocks(count, reviews):
            noise = rng.standard_normal((reviews, block.stop - block.start))
            totals[:, block] += groups @ noise
            right = (solver.design.T @ noise - self._shares.T @ totals[:, block])[:-1]
            right += np.sqrt(self._penalty)[:, None] * rng.standard_normal(right.shape)
            kept[:-1, block] = self._solve(right, _ROUGH)
        return self._completed(totals, kept)

    def change_without(self, reviews: Ints) -> Effects:
        keep = np.ones(len(self.solver.y), dtype=bool)
        keep[reviews] = False
        groupings = {name: each.select(keep) for name, each in self.solver.groupings.items()}
        rest = IterativeSolver(groupings, self.solver.y[keep]).solve(self.penalties)
        return {name: rest.effects[name] - effect for name, effect in self.effects.items()}

    def _solve_kept(self, right: Floats) -> Floats:
        return self._solve(right[:, None], _PRECISE)[:, 0]

    def _solve(self, right: Floats, tolerance: float) -> Floats:
        return conjugate_gradients(self._times, self._kept_diagonal, right, tolerance)

    def _times(self, x: Floats) -> Floats:
        product: Floats = self._gram @ x
        product -= self._transposed @ (self._absorbed @ x)
        return product
