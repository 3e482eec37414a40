"""Spends a budget down the ranking, and says how sure each place above or below the line is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import NotFound
from evenhand.results.models import Lottery
from evenhand.results.outcome import PrizeOutcome, obstacles
from evenhand.results.release import Release
from evenhand.results.sources import Entrant
from judging.budgets import Standing, requests_of, spend
from judging.models import Budget
from judging.orders import plausible_orders


class Certainty(TextChoices):
    IN = "in", _("Safely in")
    DOUBT = "doubt", _("In doubt")
    OUT = "out", _("Safely out")


class Verdict(TextChoices):
    FUND = "fund", _("Fund")
    WAITLIST = "waitlist", _("Waiting list")
    DECLINE = "decline", _("Decline")
    LOTTERY = "lottery", _("Lottery")


class Application(NamedTuple):
    project: Entrant
    rank: int | None
    score: float | None
    requested: Decimal | None
    standing: Standing | None  # None if it is unranked, or asks for nothing.
    verdict: Verdict  # The panel's, or else what the line proposes.
    amount: Decimal | None

    @property
    def running_total(self) -> Decimal | None:
        return self.standing.running_total if self.standing else None

    @property
    def is_above_line(self) -> bool:
        return bool(self.standing and self.standing.is_above_line)

    @property
    def chance(self) -> float:
        return self.standing.chance if self.standing else 0.0

    @property
    def certainty(self) -> Certainty:
        if self.standing and self.standing.is_in_doubt:
            return Certainty.DOUBT
        return Certainty.IN if self.is_above_line else Certainty.OUT


@dataclass(frozen=True)
class Funding:
    release: Release
    outcome: PrizeOutcome
    budget: Budget

    @classmethod
    def of(cls, release: Release, prize_id: str) -> "Funding":
        for outcome in release.outcomes:
            budget = release.sources.budgets.get(outcome.prize.pk)
            if budget and outcome.prize.external_id == prize_id:
                return cls(release, outcome, budget)
        raise NotFound(_("No prize with a budget has this id."))

    @cached_property
    def lottery(self) -> Lottery | None:
        return Lottery.objects.filter(prize=self.outcome.prize).first()

    @cached_property
    def asked(self) -> dict[str, Decimal]:
        return requests_of(self.budget)

    @cached_property
    def requests(self) -> list[Application]:
        """Every entry that could be funded: the ranked from the best down, then the others."""
        order = self.release.sources.orders.get(self.outcome.round.pk)
        rows, entries = order.rows if order else {}, self._entries()
        ranked = [entries[id] for id in rows if id in entries]
        costs = {p.id: self.asked[p.id] for p in ranked if p.id in self.asked}
        standings = (
            spend(self.budget, costs, plausible_orders(order.run)) if order and costs else {}
        )
        unranked = (p for p in entries.values() if p.id not in rows and p.pk == p.original)
        return [
            Application(
                project,
                rows[id]["rank"] if id in rows else None,
                rows[id]["score"] if id in rows else None,
                self.asked.get(id),
                standings.get(id),
                *self._verdict(id, id in standings and standings[id].is_above_line),
            )
            for project in [*ranked, *unranked]
            for id in [project.id]
        ]

    @property
    def grants(self) -> list[tuple[Entrant, Decimal]]:
        """What has been decided, without those who have since left."""
        amounts = as_amounts(self.outcome.amounts)
        return [(p, amounts[p.id]) for p in self.outcome.winners if p.id in amounts]

    @property
    def given(self) -> Decimal:
        return sum((amount for _project, amount in self.grants), Decimal())

    @property
    def free(self) -> Decimal:
        return Decimal(self.budget.total) - self.given

    @property
    def waiting(self) -> int:
        return len(self.release.waiting_for(self.outcome))

    def as_drawn(self, lottery: Lottery) -> Iterator[str]:
        """Yield those of a drawn pool whom the money reaches."""
        left = self.budget.total - sum(as_amounts(lottery.ahead).values())
        totals = accumulate(Decimal(lottery.pool[id]) for id in lottery.order)
        return (id for id, total in zip(lottery.order, totals, strict=True) if total <= left)

    def _entries(self) -> dict[str, Entrant]:
        prize, sources = self.outcome.prize, self.release.sources
        higher = list(takewhile(lambda outcome: outcome.prize != prize, self.release.outcomes))
        entrants = sources.entrants(prize)
        # Which of one team's entries is to have this very prize is left to the panel.
        barred = {
            passed.project for passed in obstacles(higher, prize, entrants) if passed.prize != prize
        }
        return {project.id: project for project in entrants if project not in barred}

    def _verdict(self, id: str, is_above_line: bool) -> tuple[Verdict, Decimal | None]:
        decision, lottery = self.outcome.last_decision, self.lottery
        if lottery and not lottery.seed:
            funded, waiting, kind = lottery.ahead, lottery.pool, Verdict.LOTTERY
        elif decision:
            funded, waiting, kind = decision.amounts, decision.waitlist, Verdict.WAITLIST
        else:
            return Verdict.FUND if is_above_line else Verdict.DECLINE, self.asked.get(id)
        if id in funded:
            return Verdict.FUND, Decimal(funded[id])
        amount = Decimal(lottery.pool[id]) if lottery and id in lottery.pool else self.asked.get(id)
        return kind if id in waiting else Verdict.DECLINE, amount


def as_amounts(stored: Mapping[str, str]) -> dict[str, Decimal]:
    return {id: Decimal(text) for id, text in stored.items()}
