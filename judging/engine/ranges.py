"""How much of the scale each judge uses, by empirical Bayes.

Three accounts of the judges are weighed, each judge having a stretch s:

    alike        score = leniency + quality + noise
    stretched    score = leniency + s * (quality + noise)
    discerning   score = leniency + s * quality + noise

Dividing by s helps only under the second: under the third it would mute the best judges. Log
stretches are normal around zero with a spread that is itself weighed by the evidence, so each
judge is rescaled only as far as their own reviews support.
"""

import numpy as np

from .arrays import NEGLIGIBLE, Floats
from .consensus import Consensus
from .solver import Solution

_LOG_STRETCHES = np.linspace(-1.5, 1.5, 61)
_STRETCHES = np.exp(_LOG_STRETCHES)
_UNSTRETCHED = len(_STRETCHES) // 2
_SPREADS = np.array([0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7])  # Equally likely beforehand
_PRIORS = np.exp(-((_LOG_STRETCHES[:, None] / _SPREADS) ** 2) / 2)
_PRIORS /= _PRIORS.sum(axis=0)
_LEAST_BAYES_FACTOR = 2.0  # For "stretched" against each of the other two


def estimate_stretch(solution: Solution) -> Floats | None:
    """Return each judge's range against the typical one; None unless rescaling is called for."""
    judges, y = solution.solver.groupings["judge"], solution.solver.y
    # A judge with no spread has no range to measure, and would pass for an infinitely narrow one.
    measurable = judges.sd(y, ddof=0) > NEGLIGIBLE
    if measurable.sum() < 2:
        return None
    stretched, discerning = (table[measurable] for table in _log_likelihoods(solution))
    evidence, log_stretch = _pool(stretched)
    rival = max(stretched[:, _UNSTRETCHED].sum(), _pool(discerning)[0])
    if evidence - rival < np.log(_LEAST_BAYES_FACTOR):
        return None
    stretch = np.ones(judges.size)
    stretch[measurable] = np.exp(log_stretch)
    # Scores stay on the scale of the average review.
    stretch[measurable] /= np.average(stretch[measurable], weights=judges.counts[measurable])
    return stretch


def _log_likelihoods(solution: Solution) -> tuple[Floats, Floats]:
    """Return log-likelihoods of judges by stretches, if stretched and if discerning."""
    judges, consensus = solution.solver.groupings["judge"], Consensus.of(solution)
    given, agreed = judges.centre(solution.solver.y), judges.centre(consensus.quality)
    misfit = (
        judges.sum(given**2)[:, None]
        - 2 * np.outer(judges.sum(given * agreed), _STRETCHES)
        + np.outer(judges.sum(agreed**2), _STRETCHES**2)
    )
    doubt = np.outer(judges.mean(consensus.doubt), _STRETCHES**2)

    def log_likelihood(variance: Floats) -> Floats:
        deviance: Floats = misfit / variance + (judges.counts[:, None] - 1) * np.log(variance)
        return -deviance / 2

    return (
        log_likelihood(doubt + consensus.noise * _STRETCHES**2),
        log_likelihood(doubt + consensus.noise),
    )


def _pool(log_likelihood: Floats) -> tuple[float, Floats]:
    """Return the log evidence for one account, and each judge's expected log stretch under it."""
    peaks = log_likelihood.max(axis=1, keepdims=True)
    likelihood = np.exp(log_likelihood - peaks)
    by_judge = likelihood @ _PRIORS  # Judges by spreads
    by_spread = (np.log(by_judge) + peaks).sum(axis=0)
    weights = np.exp(by_spread - by_spread.max())
    log_stretch = (likelihood * _LOG_STRETCHES) @ _PRIORS / by_judge @ weights / weights.sum()
    return by_spread.max() + np.log(weights.mean()), log_stretch
