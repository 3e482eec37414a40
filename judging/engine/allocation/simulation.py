"""Focus rounds played out in many simulated events at once, on independent normal beliefs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, Mask, blocks
from .review_value import Beliefs, IndexedContest, apportion


@dataclass
class Quota:
    """How many more reviews some projects can have between them, in each event."""

    projects: Ints
    left: Ints | int


@dataclass
class FocusSimulation:
    """Arrays have a row per event and a column per project."""

    beliefs: Beliefs
    truth: Floats  # What endlessly many reviews would average
    noise_sd: Floats | float  # Of one review
    room: Ints  # How many more judges could review it
    rng: np.random.Generator
    quotas: list[Quota] = field(default_factory=list)
    skewness: Floats | float = 0.0  # Of one review

    def observe(self, reviews: Ints) -> None:
        """Learn from so many reviews of each project."""
        normal = self.rng.standard_normal(self.truth.shape)
        # The sum of their errors, skewed by the first Cornish-Fisher term.
        errors = np.sqrt(reviews) * normal + (reviews > 0) * self.skewness / 6 * (normal**2 - 1)
        self.beliefs = self.beliefs.after(reviews, reviews * self.truth + self.noise_sd * errors)

    def spend(self, reviews: Ints) -> None:
        self.room = self.room - reviews
        for quota in self.quotas:
            quota.left = quota.left - reviews[..., quota.projects].sum(axis=-1, keepdims=True)
        self.observe(reviews)

    def focus(self, races: Sequence[IndexedContest], count: int, batch: int) -> None:
        for size in _batches(count, batch):
            stakes = self.beliefs.stakes(races)
            evidence = np.broadcast_to(self.beliefs.evidence, stakes.shape)
            room = np.broadcast_to(self.room, stakes.shape).copy()
            for quota in self.quotas:
                own = np.s_[:, quota.projects]
                room[own] = apportion(stakes[own], evidence[own], room[own], quota.left)
            self.spend(apportion(stakes, evidence, room, size))


def best(values: Floats | Ints, places: int) -> Mask:
    """Return a mask of the `places` highest values in each row."""
    chosen = np.full(values.shape, places >= values.shape[1])
    if places < values.shape[1]:
        highest = np.argpartition(values, -places, axis=1)[:, -places:]
        np.put_along_axis(chosen, highest, True, axis=1)
    return chosen


def winners_by_draw(draws: Floats | Ints, entrants: Ints, places: int) -> Mask:
    """Return a mask of the entrants that take the places, with a row for each column of draws."""
    parts = blocks(draws.shape[1], len(entrants))
    return np.vstack([best(draws[entrants, block].T, places) for block in parts])


def _batches(count: int, batch: int) -> Iterator[int]:
    """Split `count` into equal parts, as near `batch` in size as can be."""
    parts = max(round(count / batch), 1) if count > 0 else 0
    return ((count + part) // parts for part in range(parts))
