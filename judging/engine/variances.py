"""The variances of projects, judges and tracks, by restricted likelihood (REML).

Each variance enters as the log of its standard deviation over the noise's; that effect's penalty
is then exp(-2 * log ratio). The mean and the noise variance are integrated out in closed form.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .quadrature import Peak, find_peak, nodes
from .report import Variances
from .scores import Ids, Scores
from .solver import Solution, Solver

# Medians of the priors on each standard deviation, in standard deviations of noise. The track's
# is in those of projects, since tracks seldom differ much where their projects do not.
# Wider ones name a favourite too often when no project is better, and invent track differences.
PRIOR_SCALES = {"project": 0.55, "judge": 0.65, "track": 0.25}
# 1 is a half-Cauchy. That puts so much weight near zero that, once tracks shrink along with
# projects, intervals are too narrow on a weak signal.
PRIOR_POWERS = {"project": 1.5, "judge": 1.0, "track": 1.0}

# The noise's prior is one imaginary residual of this variance (the scores' own being 1). It
# matters only for a handful of reviews or a perfect fit, where the likelihood alone says zero.
_NOISE_FLOOR = 0.01
_LOG_RATIO_LIMIT = 9.0  # Beyond this, rounding error swamps the penalty or the data.
_WIDEST_LOG_RATIO = 1.5
_NEGLIGIBLE_WEIGHT = 1e-3

# Nodes along each axis, by the solver's width: on large data they cost more and differ less.
_ORDERS = (
    (150, {"project": 6, "judge": 5, "track": 5}),
    (1000, {"project": 3, "judge": 2, "track": 2}),
    (math.inf, {"project": 2, "judge": 1, "track": 1}),
)


@dataclass(frozen=True)
class Noise:
    """The noise variance's posterior: `sum_of_squares` over a chi-squared variable."""

    sum_of_squares: float
    freedom: int

    @classmethod
    def of(cls, solution: Solution, free_effects: int = 1) -> "Noise":
        freedom = len(solution.solver.y) - free_effects
        if freedom < 1:  # Nothing was repeated, so all of the spread may be noise.
            return cls(1.0, 1)
        return cls(solution.sum_of_squares + _NOISE_FLOOR, freedom + 1)

    @property
    def variance(self) -> float:
        return self.sum_of_squares / self.freedom


@dataclass(frozen=True)
class Node:
    """One setting of the variances, and its share of the posterior."""

    weight: float
    solution: Solution
    noise: Noise


class VariancePosterior:
    """Restricted likelihood times the priors, as a function of the log ratios."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        # The eliminated effect goes first, as changing its penalty costs the most.
        self.names = [solver.eliminated_name, *(name for name in solver.kept if name != "mean")]

    def solve(self, log_ratios: Floats) -> Solution:
        penalties = {
            name: math.exp(-2 * max(-_LOG_RATIO_LIMIT, min(log_ratio, _LOG_RATIO_LIMIT)))
            for name, log_ratio in zip(self.names, log_ratios.tolist(), strict=True)
        }
        return self.solver.solve(penalties | {"mean": 0.0})

    def log_likelihood(self, solution: Solution, noise: Noise) -> float:
        groupings, penalties = self.solver.groupings, solution.penalties
        shrinking = sum(groupings[name].size * math.log(penalties[name]) for name in self.names)
        misfit = noise.freedom * math.log(noise.sum_of_squares)
        return (shrinking - solution.log_determinant - misfit) / 2

    def peak(self, start: Floats | None = None) -> Peak:
        # The tolerance can be loose, because the nodes are reweighted by the exact density.
        return find_peak(
            lambda point: self._log_density(point, self.solve(point)),
            self.moment_estimate() if start is None else start,
            tolerance=0.25,
        )

    def mixture(self, peak: Peak) -> list[Node]:
        """Return weighted solutions around the peak."""
        orders = next(orders for widest, orders in _ORDERS if self.solver.width <= widest)
        points, log_weights = nodes(peak, [orders[name] for name in self.names], _WIDEST_LOG_RATIO)
        solutions = [self.solve(point) for point in points]
        log_weights = log_weights + list(map(self._log_density, points, solutions))
        weights = np.exp(log_weights - log_weights.max())
        weights[weights < _NEGLIGIBLE_WEIGHT * weights.sum()] = 0
        return [
            Node(weight, solution, Noise.of(solution))
            for weight, solution in zip((weights / weights.sum()).tolist(), solutions, strict=True)
            if weight
        ]

    def moment_estimate(self) -> Floats:
        """Estimate the log ratios from the variance that disappears within each effect's groups."""
        y = self.solver.y
        least = 0.5 / math.sqrt(len(y))  # Roughly the smallest share that the data could show
        explained = {}
        for name in self.names:
            grouping = self.solver.groupings[name]
            freedom = max(len(y) - grouping.size, 1)
            explained[name] = max(1 - np.sum(grouping.centre(y) ** 2) / freedom, least)
        noise = max(1 - explained["project"] - explained["judge"], least)
        return np.array([math.log(share / noise) / 2 for share in explained.values()])

    def _log_density(self, log_ratios: Floats, solution: Solution) -> float:
        ratios = dict(zip(self.names, log_ratios.tolist(), strict=True))
        if "track" in ratios:
            ratios["track"] -= ratios["project"]
        # A half-Cauchy density, carried over to the log scale, is 1 / cosh; powers thin its tails.
        log_prior = -sum(
            PRIOR_POWERS[name] * math.log(math.cosh(log_ratio - math.log(PRIOR_SCALES[name])))
            for name, log_ratio in ratios.items()
        )
        return self.log_likelihood(solution, Noise.of(solution)) + log_prior


def average_variances(mixture: list[Node], unit: float) -> Variances:
    """Return the variances on the scores' own scale, averaged over the mixture."""

    def average(name: str) -> float:
        return unit**2 * sum(
            node.weight * node.noise.variance / node.solution.penalties.get(name, math.inf)
            for node in mixture
        )

    return Variances(
        project=average("project"),
        track=average("track"),
        judge=average("judge"),
        noise=unit**2 * sum(node.weight * node.noise.variance for node in mixture),
    )


def reml(judges: Ids, projects: Ids, scores: ArrayLike) -> tuple[float, Variances]:
    """Return the mean and the REML variances of `score ~ 1 + (1|project) + (1|judge)`."""
    table = Scores.of(judges, projects, scores, exact=True)
    if not table.varies:
        raise ValueError("REML needs scores that differ")
    solver = table.solver(table.standardise(table.values), "project", "judge")
    posterior = VariancePosterior(solver)

    def noise(solution: Solution) -> Noise:
        return Noise(solution.sum_of_squares, len(table) - 1)

    def log_likelihood(log_ratios: Floats) -> float:
        solution = posterior.solve(log_ratios)
        return posterior.log_likelihood(solution, noise(solution))

    peak = find_peak(log_likelihood, posterior.moment_estimate(), tolerance=1e-5)
    if not peak.converged:
        raise ArithmeticError("the restricted likelihood has no peak that could be found")
    best = posterior.solve(peak.point)
    mu = table.centre + table.unit * float(best.effects["mean"][0])
    return mu, average_variances([Node(1.0, best, noise(best))], table.unit)
