"""Reads what entries ask of a budget, where its line falls, and how surely."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import accumulate
from statistics import mean
from typing import Any, NamedTuple

from events.models import Prize
from judging.engine import PlausibleOrders
from judging.engine.allocation import funding_chances
from judging.engine.ranks import TIE_CHANCE
from judging.models import Budget, Round
from judging.models.budgets import CENT
from judging.models.rounds import MOST_PLACES
from submissions.models.projects import competing_for
from submissions.selectors.projects import numbers


def requests_of(budget: Budget) -> dict[str, Decimal]:
    """Return the amounts asked for, by project. One that is not above zero is no request."""
    asked = ((id, number.quantize(CENT)) for id, number in numbers(budget.question).items())
    return {id: amount for id, amount in asked if amount > 0}


class Standing(NamedTuple):
    """Where a request stands, when a budget is spent from the best down."""

    running_total: Decimal  # Of the requests down to this one.
    is_above_line: bool
    chance: float  # Of being above the line, were the true order known.

    @property
    def is_in_doubt(self) -> bool:
        return self.chance <= 1 - TIE_CHANCE if self.is_above_line else self.chance >= TIE_CHANCE


def spend(
    budget: Budget, costs: Mapping[str, Decimal], ranking: PlausibleOrders
) -> dict[str, Standing]:
    """Return the standing of each ranked request. `costs` has them from the best down."""
    cents: Any = {id: int(100 * cost) for id, cost in costs.items()}
    chances = funding_chances(ranking, cents, int(100 * budget.total))
    return {
        id: Standing(total, total <= budget.total, chances[id])
        for id, total in zip(costs, accumulate(costs.values()), strict=True)
    }


def expected_winners(prize: Prize) -> int:
    """Return its places or, for a budget, how many requests of the average size it pays."""
    if not hasattr(prize, "budget"):
        return prize.places
    entrants = prize.event.projects.in_judging().filter(competing_for(prize))
    asked = requests_of(prize.budget)
    amounts = [asked[id] for id in entrants.values_list("external_id", flat=True) if id in asked]
    return min(max(int(prize.budget.total / mean(amounts)), 1), len(amounts)) if amounts else 1


def top_of(round: Round) -> int:
    """Return the places that the round's prize odds are for."""
    budgets = round.decided_prizes().filter(kind=Prize.Kind.OVERALL, budget__isnull=False)
    if round.places or not (prize := budgets.first()):
        return round.top
    return min(expected_winners(prize), MOST_PLACES)
