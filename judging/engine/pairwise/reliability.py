"""How much each judge's choices follow what the other comparisons say.

A judge of reliability r prefers a project that leads by d logits with the chance expit(r * d): at
0 they toss a coin. Nobody's choices are ever counted in reverse.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats
from .comparisons import Comparisons

LEVELS = np.array([0.0, 0.5, 1.0])
PRIOR = np.array([0.1, 0.15, 0.75])
USUAL = float(PRIOR @ LEVELS)


@dataclass(frozen=True)
class ReliabilityPosterior:
    """What each judge's reliability could be, and how likely that is: a column per judge."""

    levels: Floats
    chances: Floats

    @classmethod
    def usual(cls, judges: int) -> "ReliabilityPosterior":
        return cls(*(np.tile(column[:, None], judges) for column in (LEVELS, PRIOR)))

    @classmethod
    def fixed(cls, reliability: Floats) -> "ReliabilityPosterior":
        return cls(reliability[None], np.ones((1, len(reliability))))

    @property
    def mean(self) -> Floats:
        mean: Floats = (self.levels * self.chances).sum(axis=0)
        return mean

    def derivatives(self, table: Comparisons, lead: Floats) -> tuple[Floats, Floats, Floats]:
        """Differentiate each comparison's expected log-likelihood by its lead.

        Returns the first derivative, minus the second, and the third. A judge's mean reliability in
        place of the average would inflate leads.
        """
        first, second, third = np.zeros((3, len(table)))
        for levels, chances in zip(self.levels, self.chances, strict=True):
            if levels.any():
                level = levels[table.judges.codes]
                upset = scipy.special.expit(-level * lead)
                pull = table.weights * chances[table.judges.codes] * level * upset
                bend = pull * level * (1 - upset)
                first, second = first + pull, second + bend
                third = third + bend * level * (1 - 2 * upset)
        return first, second, third


@dataclass(frozen=True)
class Forecasts:
    """Each winner's lead over its loser, as it looks without that very comparison."""

    table: Comparisons
    lead: Floats
    variance: Floats

    def evidence(self, reliability: float) -> Floats:
        """Return the log-likelihood of each judge's choices, had they this reliability."""
        chances = scipy.special.log_expit(
            flattened(reliability * self.lead, reliability**2 * self.variance)
        )
        return self.table.judges.sum(self.table.weights * chances)

    def level_chances(self) -> Floats:
        """Return the chance of each of the LEVELS, with a column per judge."""
        evidence = np.array([self.evidence(level) for level in LEVELS])
        chances: Floats = scipy.special.softmax(evidence + np.log(PRIOR)[:, None], axis=0)
        return chances


def flattened(lead: Floats, variance: Floats) -> Floats:
    """Return the certain lead that gives the same chance as a doubtful one (MacKay, 1992)."""
    return lead / np.sqrt(1 + np.pi / 8 * variance)
