"""Reads what entries ask of a budget, and so roughly where its line will fall."""

from decimal import Decimal
from statistics import mean

from events.models import Prize
from judging.models import Budget, Round
from judging.models.budgets import CENT
from judging.models.rounds import MOST_PLACES
from submissions.models.projects import competing_for
from submissions.selectors.projects import numbers


def requests_of(budget: Budget) -> dict[str, Decimal]:
    """Return the amounts asked for, by project. One that is not above zero is no request."""
    asked = ((id, number.quantize(CENT)) for id, number in numbers(budget.question).items())
    return {id: amount for id, amount in asked if amount > 0}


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
