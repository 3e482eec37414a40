"""How sure each prize is, by counting its winners in every draw."""

from collections.abc import Sequence

from ..allocation import Contest, Outlook
from ..allocation.rules import positions
from ..allocation.simulation import winners_by_draw
from .ranking import ComparisonRanking


def comparison_outlook(ranking: ComparisonRanking, contests: Sequence[Contest]) -> list[Outlook]:
    """Return one outlook per prize. An entrant never compared competes on the prior alone."""
    outlooks = []
    for contest in contests:
        entrants = ranking.entrants(contest)
        codes = positions(ranking.codes, entrants)
        chances = winners_by_draw(ranking.score_draws, codes, contest.places).mean(axis=0).tolist()
        outlooks.append(Outlook.of(contest, ranking, dict(zip(entrants, chances, strict=True))))
    return outlooks
