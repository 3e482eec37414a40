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
from scipy.special import ndtr

from ..arrays import Floats, Ints

_FARTHEST = 8.0  # Standard deviations from a line; beyond it the loss is lost in rounding error.


class Race(NamedTuple):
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
        """Given so many more reviews of each project, whose scores add up to `total`."""
        evidence = self.evidence + reviews
        mean = self.mean + (total - reviews * self.mean) / evidence
        return Beliefs(mean, self.noise / evidence, self.noise)

    def stakes(self, races: Sequence[Race]) -> Floats:
        stakes = np.zeros(self.mean.shape)
        for entrants, places in (race for race in races if race.contested):
            mean, sd = self.mean[..., entrants], np.sqrt(self.variance[..., entrants])
            either_side = -np.partition(-mean, places, axis=-1)[..., : places + 1]
            last_in = either_side[..., :places].min(axis=-1, keepdims=True)
            line = (last_in + either_side[..., places:]) / 2
            stakes[..., entrants] += sd * _normal_loss(np.abs(mean - line) / sd)
        return stakes


def worth(stake: float, evidence: float, earlier: int) -> float:
    """Of a project's next review, when `earlier` ones are planned or under way."""
    return stake * evidence / (evidence + earlier + 0.5) ** 2


def apportion(stakes: Floats, evidence: Floats, room: Ints, count: int) -> Ints:
    """Each project's part of the `count` reviews of most worth, for many events at once.

    It inverts `worth`, and bisects on the least worth that still earns a review.
    """
    pull = np.sqrt(stakes * evidence).astype(np.float32)
    start = (evidence - 0.5).astype(np.float32)
    most = room.astype(np.float32)

    def reviews(log_reach: Floats) -> Floats:
        earned: Floats = np.floor(pull * np.exp(log_reach, dtype=np.float32) - start)
        return np.clip(earned, 0, most, out=earned)

    low = -np.log((pull / (start + 1)).max(axis=-1, keepdims=True, initial=1e-20)) - 0.01
    width = 32.0
    for _ in range(14):
        width /= 2
        low += width * (reviews(low + width).sum(axis=-1, keepdims=True) <= count)
    return reviews(low).astype(np.intp)


def _normal_loss(distance: Floats) -> Floats:
    """E[max(Z - distance, 0)] for a standard normal Z."""
    z = np.minimum(distance, _FARTHEST)
    loss: Floats = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z)
    return loss
