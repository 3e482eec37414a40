"""Doubt near the ends of a bounded scale.

A judge's impression may lie past the end of the scale, but their mark cannot. Near an end, a step
in quality therefore moves the expected score less, and so does noise. The linear model gives
every project the average noise, which is too much for leaders who crowd the top.
"""

import numpy as np
import scipy

from .arrays import Floats, Ints

# The slope where half of the marks are cut off. Past that, reviews say too little about quality
# for their differences to be magnified any further.
_LEAST_SLOPE = 0.5
# Around each end, in review SDs. The outermost two carry the curve on as a straight line.
_STEPS = np.concatenate([[-1e6], np.linspace(-4, 4, 33), [1e6]])


def adjust_for_bounds(
    draws: Floats, scores: Floats, reviews: Ints, scale: tuple[float, float], review_sd: float
) -> None:
    """Move each row of draws, in place, as if its errors had arisen before marks were cut off.

    `scores` are the rows' means, and stay so. `reviews` counts the reviews behind each row, and
    `review_sd` is how far one project's reviews scatter, leniency included.
    """
    quality, expected, slope = _curve(*scale, review_sd)
    # The fit measured its noise after the scale had squeezed it by this much.
    squares = [np.interp(row, expected, slope**2).mean() for row in draws]
    squeeze = np.sqrt(np.average(squares, weights=reviews))
    for row, score, centre in zip(draws, scores, np.interp(scores, expected, quality), strict=True):
        bent = np.interp(centre + (row - score) / squeeze, quality, expected)
        row[:] = score + (bent - bent.mean())


def noise_share(
    at: Floats, scores: Floats, reviews: Ints, scale: tuple[float, float], review_sd: float
) -> float:
    """Return the variance of reviews at the true scores `at`, relative to the fit's average."""
    _, expected, slope = _curve(*scale, review_sd)
    average = np.average(np.interp(scores, expected, slope**2), weights=reviews)
    return float(np.interp(at, expected, slope**2).mean() / average)


def _curve(low: float, high: float, sd: float) -> tuple[Floats, Floats, Floats]:
    """Return a grid of qualities, the score expected at each, and that score's slope."""
    quality = np.union1d(low + sd * _STEPS, high + sd * _STEPS)
    slope = np.maximum(
        scipy.special.ndtr((high - quality) / sd) - scipy.special.ndtr((low - quality) / sd),
        _LEAST_SLOPE,
    )
    rise = np.append(0, np.cumsum(np.diff(quality) * (slope[1:] + slope[:-1]) / 2))
    # Both ends squeeze alike, so the middle of the scale stays where it is.
    return quality, rise - rise[-1] / 2 + (low + high) / 2, slope
