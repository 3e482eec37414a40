"""Focus rounds played out in many simulated events at once, on independent normal beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Mask
from .worth import Beliefs, Race, apportion


@dataclass
class Rehearsal:
    """Every array has a row per event and a column per project."""

    beliefs: Beliefs
    truth: Floats  # What endlessly many reviews would average
    noise_sd: Floats | float  # Of one review
    room: Ints  # How many more judges could review it
    rng: np.random.Generator

    def review(self, reviews: Ints) -> None:
        errors = self.noise_sd * np.sqrt(reviews) * self.rng.standard_normal(self.truth.shape)
        self.beliefs = self.beliefs.after(reviews, reviews * self.truth + errors)

    def focus(self, races: Sequence[Race], count: int) -> None:
        reviews = apportion(self.beliefs.stakes(races), self.beliefs.evidence, self.room, count)
        self.room = self.room - reviews
        self.review(reviews)


def best(values: Floats, places: int) -> Mask:
    """Which are the `places` highest of each row."""
    chosen = np.full(values.shape, places >= values.shape[1])
    if places < values.shape[1]:
        highest = np.argpartition(-values, places - 1, axis=1)[:, :places]
        np.put_along_axis(chosen, highest, True, axis=1)
    return chosen
