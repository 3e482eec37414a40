"""Which projects are worth a panel's time."""

from collections.abc import Collection, Sequence

from ..ordering import PlausibleOrders
from ..report import Explanation, Id, Scale
from .contests import Contest
from .outlooks import SETTLED_CHANCE
from .rules import positions
from .simulation import winners_by_draw

WIDE_GAP = 0.4  # As a share of the scale: 1.6 on one from 1 to 5.


def reviewers_disagree(explanation: Explanation | None, scale: Scale) -> bool:
    """Return whether a project's highest and lowest scores, as given, are far apart."""
    scores = [term["score"] for term in explanation["judges"]] if explanation else [0.0]
    gap = (max(scores) - min(scores)) / (scale["high"] - scale["low"])
    return round(gap, 9) >= WIDE_GAP


def in_doubt(
    ranking: PlausibleOrders, contest: Contest, *, without: Collection[Id] = ()
) -> Sequence[Id]:
    """Return the ranked entrants that may well belong on the other side of the prize's line.

    Those in `without` are treated as if they had not entered.
    """
    entrants = [project for project in contest.among(ranking.ranked) if project not in without]
    if len(entrants) <= contest.places:
        return []
    codes = positions(ranking.codes, entrants)
    chances = winners_by_draw(ranking.levels, codes, contest.places).mean(axis=0)
    return [
        project
        for place, (project, chance) in enumerate(zip(entrants, chances, strict=True))
        if (chance if place < contest.places else 1 - chance) < SETTLED_CHANCE
    ]
