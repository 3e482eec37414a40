"""`scaled-ridge`, `zscore` and `raw`: put each judge on a common footing, then average."""

from dataclasses import replace

import numpy as np

from .arrays import NEGLIGIBLE, Floats, divide
from .estimate import Estimate
from .scores import Scores
from .solver import FIXED, FREE
from .variances import Node, Noise

_POOLED_REVIEWS = 5  # How many reviews the pooled mean and SD count for, against a judge's own
_SCALED_RIDGE_PENALTIES = {"project": 1.0, "judge": 3.0, "mean": FIXED}


def scaled_ridge(table: Scores) -> Estimate:
    """Blend each judge's mean and population SD with the pooled ones, rescale, then ridge."""
    judges, y = table.judges, table.standardise(table.values)
    own = judges.counts / (judges.counts + _POOLED_REVIEWS)
    mean = own * judges.mean(y)  # In standard units the pooled mean is 0 and the pooled SD 1.
    stretch = own * judges.sd(y, ddof=0) + (1 - own)
    rescaled = (y - mean[judges.codes]) / stretch[judges.codes]
    solution = table.solver(rescaled, "project", "judge").solve(_SCALED_RIDGE_PENALTIES)
    return Estimate(table, [Node(1.0, solution, Noise.of(solution))], solution, stretch)


def zscore(table: Scores) -> Estimate:
    """Average per-judge z-scores (by the sample SD), on the pooled mean and sample SD."""
    judges, y = table.judges, table.standardise(table.values)
    sd = judges.sd(y, ddof=1)
    has_spread = sd > NEGLIGIBLE
    pooled_sd = y.std(ddof=1) if table.varies else 1.0
    mean = np.where(has_spread, judges.mean(y), 0.0)
    stretch = np.where(has_spread, sd / pooled_sd, 1.0)
    return replace(
        _project_means(table, divide(y - mean[judges.codes], stretch[judges.codes])),
        stretch=stretch,
        fallback_judges=[table.judge_ids[judge] for judge in np.flatnonzero(~has_spread)],
    )


def raw(table: Scores) -> Estimate:
    """Score each project by the plain mean of its reviews."""
    return _project_means(table, table.standardise(table.values))


def _project_means(table: Scores, y: Floats) -> Estimate:
    solution = table.solver(y, "project").solve({"project": FREE, "mean": FIXED})
    noise = Noise.of(solution, free_effects=int(np.count_nonzero(table.projects.counts)))
    return Estimate(table, [Node(1.0, solution, noise)], solution)
