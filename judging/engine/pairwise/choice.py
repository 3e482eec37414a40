"""Which comparison is worth most: the expected loss at the prize lines that it would remove.

As for reviews, a comparison is credited with the share of each project's stake that it removes
from the project's variance. It removes most between equals, and little from a foregone conclusion.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..allocation.contests import Contest
from ..allocation.review_value import Beliefs, IndexedContest
from ..allocation.rules import positions
from ..arrays import Floats, Ints
from ..report import Id
from .analysis import fit_tournament
from .ranking import ComparisonRanking
from .reliability import USUAL, flattened
from .strengths import ROUGH, USUAL_SPREAD
from .tournament import Tournament

_EVEN_MATCH = USUAL**2 / 4  # The information in a usual judge's choice between equals
# A table holds one judge, so a contender's time is scarce, and an uneven match wastes it. This
# keeps it for a judge who comes from another contender. Anything from 8 to 20 does about as well.
_PREFERENCE_FOR_EQUALS = 12


@dataclass(frozen=True)
class Guide:
    """All that choosing a pair needs of a fit: three numbers for each project."""

    mean: Floats
    variance: Floats
    stake: Floats

    @classmethod
    def of(cls, ranking: ComparisonRanking, contests: Sequence[Contest]) -> "Guide":
        """Build the guide in the order of `ranking.codes`, without taking draws."""
        mean, variance = ranking.scores, ranking.strengths.variance
        races = [
            IndexedContest(positions(ranking.codes, ranking.entrants(c)), c.places)
            for c in contests
        ]
        return cls(mean, variance, Beliefs(mean, variance, 1 / _EVEN_MATCH).stakes(races))

    @property
    def figures(self) -> Floats:
        """A row per project, from whose columns the guide can be made again."""
        return np.column_stack([self.mean, self.variance, self.stake])

    @property
    def newcomer(self) -> list[float]:
        """The figures for a project that the fit did not know."""
        return [0.0, USUAL_SPREAD**2, float(self.stake.max(initial=0))]

    def visit_values(self, previous: int | None, candidates: Ints) -> Floats:
        """Return the value of sending a judge who has just seen `previous` to each candidate.

        Only the ratios mean anything. The candidate will also be in that judge's next comparison.
        """
        variance, stake = self.variance[candidates], self.stake[candidates]
        onward = stake * variance * _EVEN_MATCH / (1 + 2 * variance * _EVEN_MATCH)
        if previous is None:
            return onward
        doubt = variance + self.variance[previous]
        chance = scipy.special.expit(flattened(self.mean[candidates] - self.mean[previous], doubt))
        evenness = 4 * chance * (1 - chance)
        information = _EVEN_MATCH * evenness
        at_stake = stake * variance + self.stake[previous] * self.variance[previous]
        gain = onward + at_stake * information / (1 + doubt * information)
        values: Floats = gain * evenness**_PREFERENCE_FOR_EQUALS
        return values


def guide_for(
    tournament: Tournament, contests: Sequence[Contest], *, duplicates: str = "merge"
) -> tuple[dict[Id, int], Guide]:
    """Return each project's place in the guide, and the guide, from a rough fit."""
    ranking = fit_tournament(tournament, duplicates=duplicates, tolerance=ROUGH)
    return ranking.codes, Guide.of(ranking, contests)


def refit_interval(projects: int) -> int:
    """Return how many comparisons may come in before the guide is made again."""
    return max(projects // 5, 3)
