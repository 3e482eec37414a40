"""Leave-one-out prediction error from the leverages (PRESS): the test for signal."""

import numpy as np
import scipy

from .arrays import Floats, divide
from .estimate import Estimate
from .report import HeldOut
from .solver import Solution


def held_out_residuals(solution: Solution) -> Floats:
    """Return each review less its prediction from all the others, at the same penalties."""
    return divide(solution.residuals, 1 - solution.leverages)


def held_out(estimate: Estimate, method: str) -> HeldOut | None:
    table, solution = estimate.table, estimate.central
    count = len(table)
    if count < 3 or not table.varies:
        return None
    # Every error is measured on the scores as they were given.
    errors = (estimate.review_units * held_out_residuals(solution)) ** 2
    mean_errors = ((table.values - table.centre) * count / (count - 1)) ** 2
    judges_only = table.solver(solution.solver.y, "judge").solve(solution.penalties)
    judge_errors = (estimate.review_units * held_out_residuals(judges_only)) ** 2

    gain, margin = _mean_and_margin(mean_errors - errors)
    project_gain, project_margin = _mean_and_margin(judge_errors - errors)
    return HeldOut(
        method=method,
        error=float(errors.mean()),
        baseline=float(mean_errors.mean()),
        gain=gain,
        gain_low=gain - margin,
        gain_high=gain + margin,
        project_gain=project_gain,
        project_gain_low=project_gain - project_margin,
        project_gain_high=project_gain + project_margin,
        signal=project_gain > project_margin,
    )


def _mean_and_margin(gains: Floats) -> tuple[float, float]:
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(gains.mean()), float(scipy.special.stdtrit(len(gains) - 1, 0.95) * error)
