"""`joint`: a Bayesian crossed random-effects model, averaged over its unknown variances.

    score = mu + track + quality[project] + leniency[judge] + noise

With a hundred reviews the variances are poorly known, and plugging in one estimate makes the
intervals too narrow.
"""

from .arrays import Floats
from .estimate import Estimate
from .ranges import estimate_stretch
from .scores import Scores
from .solver import Solution
from .variances import VariancePosterior


def joint(table: Scores) -> Estimate:
    """Fit the model, and again with the judges' ranges evened out if they clearly differ."""
    effects = "project", "judge", "track"
    posterior = VariancePosterior(table.solver(table.standardise(table.values), *effects))
    peak = posterior.peak()
    central = posterior.solve(peak.point)
    if (stretch := estimate_stretch(central)) is not None:
        posterior = VariancePosterior(table.solver(_even_out(central, stretch), *effects))
        peak = posterior.peak(start=peak.point)
        central = posterior.solve(peak.point)
    mixture = posterior.mixture(peak)
    return Estimate(table, mixture, central, stretch, converged=peak.converged, scale=table.scale)


def _even_out(solution: Solution, stretch: Floats) -> Floats:
    """Rescale each judge around what they would give an average project."""
    judge = solution.solver.groupings["judge"].codes
    pivot = solution.effects["mean"] + solution.effects["judge"][judge]
    return pivot + (solution.solver.y - pivot) / stretch[judge]
