"""Each judge's habits, and the judges and reviews that deserve a second look."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from .arrays import NEGLIGIBLE, Floats, divide, interval
from .consensus import Consensus
from .estimate import Draws, Estimate
from .held_out import held_out_residuals
from .report import JudgeFlag, JudgeRow, JudgeSpread, Outlier, Scale
from .variances import Noise

FLAT_PROJECTS = 3  # Identical marks on fewer projects than this can be chance.
AGREEMENT_REVIEWS = 5  # A correlation over fewer reviews than this says nothing.
OUTLIER_Z = 3.0

_SUSPICIOUS_Z = NormalDist().inv_cdf(0.005)  # Each test accuses about one honest judge in 200.


def judge_rows(joint: Estimate, draws: Draws, marks: Floats, scale: Scale) -> list[JudgeRow]:
    """Describe each judge's habits. `marks` has a row for each review of the estimate's table."""
    table, judges = joint.table, joint.table.judges
    low, high = interval(draws.leniency)
    means, sds = judges.mean(table.values), judges.sd(table.values, ddof=1)
    agreements, expected = _agreement(joint)
    rows = []
    for judge, reviews in enumerate(judges.members):
        scores = table.values[reviews].tolist()
        agreement = None if np.isnan(agreements[judge]) else float(agreements[judge])
        flags: Sequence[JudgeFlag] = []
        if len(set(table.projects.codes[reviews].tolist())) < FLAT_PROJECTS:
            flags = ["too-few-reviews"]
        elif _identical(marks[reviews]):
            flags = ["flat"]
        elif agreement is not None:
            flags = _agreement_flags(agreement, expected[judge], len(reviews))
        rows.append(
            JudgeRow(
                id=str(table.judge_ids[judge]),
                reviews=len(reviews),
                mean=float(means[judge]),
                leniency=float(joint.leniency[judge]),
                leniency_low=float(low[judge]),
                leniency_high=float(high[judge]),
                lowest=min(scores),
                highest=max(scores),
                sd=float(sds[judge]) if len(reviews) > 1 else None,
                scale_use=(max(scores) - min(scores)) / (scale["high"] - scale["low"]),
                stretch=1.0 if joint.stretch is None else float(joint.stretch[judge]),
                agreement=agreement,
                flags=list(flags),
            )
        )
    return rows


def judge_spread(estimate: Estimate) -> JudgeSpread | None:
    table = estimate.table
    if table.judges.size < 2:
        return None
    return JudgeSpread(
        before=float(table.judges.mean(table.values).std()),
        after=float(table.judges.mean(estimate.corrected).std()),
    )


def outliers(joint: Estimate) -> list[Outlier]:
    """Return the reviews far from their prediction, by externally studentised residual."""
    table, solution = joint.table, joint.central
    noise, gaps = Noise.of(solution), held_out_residuals(solution)
    explained = gaps * solution.residuals
    variance = (noise.sum_of_squares - explained) / max(noise.freedom - 1, 1)
    z = np.sign(gaps) * np.sqrt(divide(explained, variance))
    expected = table.values - joint.review_units * gaps
    return [
        Outlier(
            judge=str(table.judge_ids[table.judges.codes[review]]),
            project=str(table.project_ids[table.projects.codes[review]]),
            score=float(table.values[review]),
            expected=float(expected[review]),
            z=float(z[review]),
        )
        for review in sorted(np.flatnonzero(np.abs(z) >= OUTLIER_Z), key=lambda r: -abs(z[r]))
    ]


def _identical(marks: Floats) -> bool:
    """Return whether each criterion got the same mark wherever it got one."""
    return not (np.fmax.reduce(marks) > np.fmin.reduce(marks)).any()


def _agreement(joint: Estimate) -> tuple[Floats, Floats]:
    """Return each judge's correlation with the consensus (or NaN), and its expected value."""
    judges, consensus = joint.table.judges, Consensus.of(joint.central)
    given, agreed = judges.centre(joint.central.solver.y), judges.centre(consensus.quality)
    own, shared = judges.sum(given**2), judges.sum(agreed**2)
    measurable = (judges.counts >= AGREEMENT_REVIEWS) & (np.minimum(own, shared) > NEGLIGIBLE)
    observed = divide(judges.sum(given * agreed), np.sqrt(own * shared) * measurable, np.nan)
    scatter = (judges.mean(consensus.doubt) + consensus.noise) * (judges.counts - 1)
    return np.clip(observed, -1, 1), np.sqrt(divide(shared, shared + scatter))


def _agreement_flags(observed: float, expected: float, reviews: int) -> list[JudgeFlag]:
    """Flag a correlation that is clearly below zero or below the expected, by Fisher's z."""
    z, expected_z = np.arctanh(np.clip([observed, expected], -0.999, 0.999)) * np.sqrt(reviews - 3)
    if z < _SUSPICIOUS_Z:
        return ["contrary"]
    if z - expected_z < _SUSPICIOUS_Z and z < 1:
        return ["random"]
    return []
