"""Which comparison is worth most: the expected loss at the prize lines that it would remove.

As for reviews, a comparison is credited with the share of each project's stake that it removes
from the project's variance. It removes most between equals, and little from a foregone conclusion.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..allocation.contests import Contest
from ..allocation.worth import Beliefs, Race
from ..arrays import Floats, Ints
from .ranking import ComparisonRanking
from .reliability import USUAL, flattened

_EVEN_MATCH = USUAL**2 / 4  # The information in a usual judge's choice between equals


@dataclass(frozen=True)
class Guide:
    """All that choosing a pair needs of a fit: three numbers for each project."""

    mean: Floats
    variance: Floats
    stake: Floats

    @classmethod
    def of(cls, ranking: ComparisonRanking, contests: Sequence[Contest]) -> "Guide":
        """In the order of `ranking.codes`. It takes no draws."""
        mean, variance = ranking.scores, ranking.strengths.variance
        races = [Race(entrants_of(ranking, contest), contest.places) for contest in contests]
        return cls(mean, variance, Beliefs(mean, variance, 1 / _EVEN_MATCH).stakes(races))

    def worth(self, previous: int | None, candidates: Ints) -> Floats:
        """Of sending a judge who has just seen `previous` to each candidate.

        The candidate will also be one side of that judge's next comparison.
        """
        variance, stake = self.variance[candidates], self.stake[candidates]
        onward = stake * variance * _EVEN_MATCH / (1 + 2 * variance * _EVEN_MATCH)
        if previous is None:
            return onward
        doubt = variance + self.variance[previous]
        chance = expit(flattened(self.mean[candidates] - self.mean[previous], doubt))
        information = USUAL**2 * chance * (1 - chance)
        at_stake = stake * variance + self.stake[previous] * self.variance[previous]
        worth: Floats = onward + at_stake * information / (1 + doubt * information)
        return worth


def entrants_of(ranking: ComparisonRanking, contest: Contest) -> Ints:
    field = contest.among(id_ for id_ in ranking.codes if id_ not in ranking.set_aside)
    return np.array([ranking.codes[id_] for id_ in field], dtype=np.intp)


def refit_interval(projects: int) -> int:
    """How many comparisons may come in before the guide is made again."""
    return max(projects // 10, 3)
