"""How much of the scale each judge uses, by empirical Bayes.

A judge with stretch s gives leniency + s * (quality + noise). Log stretches are normal around
zero, with a spread that is itself weighed by the evidence. Judges are rescaled only when that
evidence is clear, and then each only as far as their own reviews support.
"""

import numpy as np

from .arrays import NEGLIGIBLE, Floats
from .consensus import Consensus
from .solver import Solution

_LOG_STRETCHES = np.linspace(-1.5, 1.5, 61)
_SPREADS = np.array([0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7])  # Equally likely beforehand
_CLEAR_EVIDENCE = 3.0  # The Bayes factor against "every judge has the same range"


def estimate_stretch(solution: Solution) -> Floats | None:
    """Each judge's range against the typical one; None unless ranges clearly differ."""
    judges, y = solution.solver.groupings["judge"], solution.solver.y
    # A judge with no spread has no range to measure, and would pass for an infinitely narrow one.
    measurable = judges.sd(y, ddof=0) > NEGLIGIBLE
    if measurable.sum() < 2:
        return None
    log_likelihood = _log_likelihood(solution)[measurable]
    log_likelihood -= log_likelihood.max(axis=1, keepdims=True)
    likelihood = np.exp(log_likelihood)

    priors = np.exp(-((_LOG_STRETCHES[:, None] / _SPREADS) ** 2) / 2)
    priors /= priors.sum(axis=0)
    evidence = likelihood @ priors  # Judges by spreads
    log_factors = np.log(evidence).sum(axis=0) - log_likelihood[:, len(_LOG_STRETCHES) // 2].sum()
    weights = np.exp(log_factors - log_factors.max())
    if log_factors.max() + np.log(weights.mean()) < np.log(_CLEAR_EVIDENCE):
        return None

    log_stretch = (likelihood * _LOG_STRETCHES) @ priors / evidence @ weights / weights.sum()
    stretch = np.ones(judges.size)
    stretch[measurable] = np.exp(log_stretch)
    # Scores stay on the scale of the average review.
    stretch[measurable] /= np.average(stretch[measurable], weights=judges.counts[measurable])
    return stretch


def _log_likelihood(solution: Solution) -> Floats:
    """Judges by stretches, with each judge's leniency integrated out."""
    judges, y = solution.solver.groupings["judge"], solution.solver.y
    consensus = Consensus.of(solution)
    precision = 1 / consensus.variance
    total = judges.sum(precision)[judges.codes]
    given = y - judges.sum(precision * y)[judges.codes] / total
    shrink = np.exp(-_LOG_STRETCHES)
    log_likelihood: Floats = (
        np.outer(judges.sum(precision * given * consensus.quality), shrink)
        - np.outer(judges.sum(precision * given**2), shrink**2 / 2)
        - np.outer(judges.counts - 1, _LOG_STRETCHES)
    )
    return log_likelihood
