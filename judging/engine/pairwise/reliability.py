"""How much each judge's choices follow what the other comparisons say.

A judge of reliability r prefers a project that leads by d logits with the chance expit(r * d): at
0 they toss a coin. Nobody's choices are ever counted in reverse.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, softmax

from ..arrays import Floats
from .table import Comparisons

LEVELS = np.array([0.0, 0.5, 1.0])
PRIOR = np.array([0.1, 0.15, 0.75])
USUAL = float(PRIOR @ LEVELS)


@dataclass(frozen=True)
class Forecasts:
    """Each winner's lead over its loser, as it looks without that very comparison."""

    table: Comparisons
    lead: Floats
    variance: Floats

    def evidence(self, reliability: float) -> Floats:
        """The log-likelihood of each judge's choices, had they this reliability."""
        chances = log_expit(flattened(reliability * self.lead, reliability**2 * self.variance))
        return self.table.judges.sum(self.table.weights * chances)

    def level_chances(self) -> Floats:
        """A row per judge: the chance of each of the LEVELS."""
        evidence = np.column_stack([self.evidence(level) for level in LEVELS])
        chances: Floats = softmax(evidence + np.log(PRIOR), axis=1)
        return chances


def flattened(lead: Floats, variance: Floats) -> Floats:
    """The certain lead that gives the same chance as a doubtful one (MacKay, 1992)."""
    return lead / np.sqrt(1 + np.pi / 8 * variance)
