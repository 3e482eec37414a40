"""How sure each prize is, by counting its winners in every draw."""

from collections.abc import Sequence

from ..allocation import Contest, Outlook
from ..allocation.simulation import best
from .ranking import ComparisonRanking


def comparison_outlook(ranking: ComparisonRanking, contests: Sequence[Contest]) -> list[Outlook]:
    """Return one outlook per prize. An entrant never compared competes on the prior alone."""
    outlooks = []
    for contest in contests:
        entrants = ranking.entrants(contest)
        draws = ranking.score_draws[[ranking.codes[id_] for id_ in entrants]]
        chances = best(draws.T, contest.places).mean(axis=0).tolist()
        outlooks.append(Outlook.of(contest, ranking, dict(zip(entrants, chances, strict=True))))
    return outlooks
