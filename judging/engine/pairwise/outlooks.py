"""`comparison_outlook`: how sure each prize is, by counting its winners in every draw."""

from collections.abc import Sequence

from ..allocation import Contest, Outlook
from ..allocation.rehearsal import best
from .ranking import ComparisonRanking


def comparison_outlook(ranking: ComparisonRanking, contests: Sequence[Contest]) -> list[Outlook]:
    """An entrant that was never compared competes too, on the prior alone."""
    outlooks = []
    for contest in contests:
        entrants = ranking.entrants(contest)
        draws = ranking.score_draws[[ranking.codes[id_] for id_ in entrants]]
        chances = best(draws.T, contest.places).mean(axis=0).tolist()
        outlooks.append(Outlook.of(contest, ranking, dict(zip(entrants, chances, strict=True))))
    return outlooks
