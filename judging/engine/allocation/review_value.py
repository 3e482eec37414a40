"""What one more review is worth: the expected loss at the prize line that it would remove.

A project's stake is the quality expected to be lost through its being on the wrong side of a
prize line (the normal linear loss), summed over its prizes. A review is credited with the share of
the stake that it removes from the project's variance.

Projects run along the last axis. Any axis before it holds separate simulated events.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from ..arrays import Floats, Ints

_FARTHEST = 8.0  # Standard deviations from a line; beyond it the loss is lost in rounding error.
_LOG_REACH_RANGE = 32.0  # Enough to go from a project on the line to one at `_FARTHEST`
_BISECTIONS = 14  # Leaves about 0.3% of the reviews unspent


class IndexedContest(NamedTuple):
    """A prize, with its entrants as positions."""

    entrants: Ints
    places: int

    @property
    def contested(self) -> bool:
        return len(self.entrants) > self.places


@dataclass(frozen=True)
class Beliefs:
    """An independent normal belief about each project's quality."""

    mean: Floats
    variance: Floats
    noise: float  # The variance of one more review, doubt about its judge's leniency included

    @property
    def evidence(self) -> Floats:
        """How many reviews each belief is worth, counting the prior."""
        return self.noise / self.variance

    def after(self, reviews: Ints, total: Floats) -> "Beliefs":
        """Return the beliefs after more reviews of each project, whose scores sum to `total`."""
        evidence = self.evidence + reviews
        mean = self.mean + (total - reviews * self.mean) / evidence
        return Beliefs(mean, self.noise / evidence, self.noise)

    def stakes(self, races: Sequence[IndexedContest]) -> Floats:
        stakes = np.zeros(self.mean.shape)
        for entrants, places in (race for race in races if race.contested):
            mean, sd = self.mean[..., entrants], np.sqrt(self.variance[..., entrants])
            highest = np.partition(mean, -places - 1, axis=-1)[..., -places - 1 :]
            first_out, last_in = highest[..., :1], highest[..., 1:].min(axis=-1, keepdims=True)
            line = (first_out + last_in) / 2
            stakes[..., entrants] += sd * _normal_loss(np.abs(mean - line) / sd)
        return stakes


def review_value(stake: float, evidence: float, earlier: int) -> float:
    """Return the value of a project's next review, when `earlier` ones are still to come."""
    return stake * evidence / (evidence + earlier + 0.5) ** 2


def apportion(stakes: Floats, evidence: Floats, room: Ints, count: Ints | int) -> Ints:
    """Share the `count` most valuable reviews among the projects, for many events at once.

    It inverts `review_value`, bisecting on the reach: one over the root of the least value taken.
    """
    pull = np.sqrt(stakes * evidence).astype(np.float32)
    start = (evidence - 0.5).astype(np.float32)
    most = room.astype(np.float32)

    def reviews(log_reach: Floats) -> Floats:
        earned: Floats = np.floor(pull * np.exp(log_reach, dtype=np.float32) - start)
        return np.clip(earned, 0, most, out=earned)

    # Just short of the reach that earns the first review.
    low = -np.log((pull / (start + 1)).max(axis=-1, keepdims=True, initial=1e-20)) - 0.01
    width = _LOG_REACH_RANGE
    for _ in range(_BISECTIONS):
        width /= 2
        low += width * (reviews(low + width).sum(axis=-1, keepdims=True) <= count)
    return reviews(low).astype(np.intp)


def _normal_loss(distance: Floats) -> Floats:
    """Return E[max(Z - distance, 0)] for a standard normal Z."""
    z = np.minimum(distance, _FARTHEST)
    loss: Floats = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) - z * scipy.special.ndtr(-z)
    return loss
