import secrets
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import validate
from evenhand.results import actions
from evenhand.results.funding.proposal import Certainty, Funding, as_amounts
from evenhand.results.models import Decision, Lottery
from evenhand.results.release import board
from evenhand.results.services.decisions import (
    competing,
    discard_decision,
    require_free_for_panel,
    store_decision,
    warn_of_projects,
)
from evenhand.results.services.planning import writing_as_planned
from evenhand.results.sources import Entrant
from events.access import Access, Permission
from events.models import Prize
from events.selectors import by_id
from events.services.catalogue import PRIZES
from judging.models import Budget
from submissions.models import Question

# By project. None stands for what it asked.
Amounts = Mapping[str, Decimal | None]


def add_budget(access: Access, *, name: str, **terms: Any) -> Budget:
    """Add a prize that is a sum of money."""
    with access.writing(Permission.MANAGE):
        prize = PRIZES.add(access, values={"name": name})
        return set_budget(access, prize_id=prize.external_id, **terms)


def set_budget(
    access: Access, *, prize_id: str, question: str, total: Decimal, currency: str = ""
) -> Budget:
    with access.writing(Permission.MANAGE) as log:
        prize = by_id(access.event.prizes.all(), prize_id)
        asks = access.event.questions.filter(
            kind=Question.Kind.NUMBER, external_id=question
        ).first()
        if asks is None:
            raise Invalid({"question": [_("Choose a question whose answer is a number.")]})
        if prize.kind == Prize.Kind.COMMUNITY or hasattr(prize, "sponsor_link"):
            raise Conflict(_("The vote or a sponsor decides this prize."), code="decided_elsewhere")
        budget = getattr(prize, "budget", None) or Budget(prize=prize)
        if hasattr(prize, "lottery") and total != budget.total and not prize.lottery.seed:
            raise _pool_is_fixed()
        decisions = Decision.objects.filter(prize=prize)
        if not budget.pk:
            decisions.delete()  # It has no amounts.
        if any(sum(as_amounts(decision.amounts).values()) > total for decision in decisions):
            raise Invalid({"total": [_("More than this is given already. Change that first.")]})
        budget.question, budget.total, budget.currency = asks, total, currency
        validate(budget)
        budget.save()
        log.record(actions.BUDGET_SET, prize=prize_id, total=str(budget))
    return budget


def decide_funding(
    access: Access,
    *,
    prize_id: str,
    funded: Amounts,
    waitlist: Sequence[str] = (),
    reason: str = "",
) -> None:
    """Fund these projects, in full or in part, and keep some waiting. The rest are declined."""
    with writing_as_planned(access, lambda: _funding(access, prize_id)) as (log, funding):
        if funding.lottery and not funding.lottery.seed:
            raise _pool_is_fixed()
        if not reason.strip() and _departs(funding, set(funded)):
            message = _(
                "This goes against the scores or the lottery. Say why: the results will show it."
            )
            raise Invalid({"reason": [message]})
        _store(log, funding, _within_budget(funding, funded), waitlist, reason)


def fix_pool(access: Access, *, prize_id: str, funded: Amounts, pool: Amounts) -> None:
    """Log who is funded in any case, and who is in the draw for the rest."""
    with writing_as_planned(access, lambda: _funding(access, prize_id)) as (log, funding):
        if funding.lottery:
            raise Conflict(_("This prize has its lottery already."), code="has_lottery")
        if len(pool) < 2 or not funded.keys().isdisjoint(pool):
            raise Invalid({"pool": [_("A lottery takes two or more who are not funded already.")]})
        _eligible(funding, [*funded, *pool])
        ahead, drawn = _within_budget(funding, funded), _amounts(funding, pool)
        lottery = Lottery.objects.create(prize=funding.outcome.prize, ahead=ahead, pool=drawn)
        discard_decision(access, lottery.prize)
        log.record(actions.POOL_FIXED, prize=prize_id, chosen=sorted(pool), digest=lottery.digest)


def cancel_pool(access: Access, *, prize_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        lottery = _undrawn(by_id(access.event.prizes.all(), prize_id))
        warn_of_projects(access, _("The pool is deleted, with its amounts"), lottery.pool)
        warn_of_projects(access, _("So are the amounts of those funded in any case"), lottery.ahead)
        lottery.delete()
        log.record(actions.POOL_CANCELLED, prize=prize_id)


def draw_lottery(access: Access, *, prize_id: str) -> None:
    """Fund the pool in a random order until the money is out, and keep the others waiting."""
    with writing_as_planned(access, lambda: _funding(access, prize_id)) as (log, funding):
        lottery = _undrawn(funding.outcome.prize)
        # Before the seed exists, so that no refusal can depend on how the draw fell.
        _eligible(funding, [*lottery.ahead, *lottery.pool])
        titles = (funding.release.sources.projects[id].title for id in sorted(lottery.pool))
        access.warn_of(_("It is drawn once, and never again, among"), titles)
        lottery.seed = secrets.token_hex(16)
        lottery.save()
        log.record(actions.LOTTERY_DRAWN, prize=prize_id, seed=lottery.seed, chosen=lottery.order)
        won = {id: lottery.pool[id] for id in funding.as_drawn(lottery)}
        reason = _("A lottery decided among the {count} at the funding line.")
        waitlist = [id for id in lottery.order if id not in won]
        _store(log, funding, lottery.ahead | won, waitlist, reason.format(count=len(lottery.pool)))


def _funding(access: Access, prize_id: str) -> Funding:
    funding = Funding.of(board(access), prize_id)
    funding.requests  # noqa: B018  It takes a fit, which must not wait for the lock.
    return funding


def _departs(funding: Funding, funded: set[str]) -> bool:
    """Return whether it goes against a lottery, or funds one while declining a clearly better."""
    if lottery := funding.lottery:
        return funded.intersection(lottery.pool) != set(funding.as_drawn(lottery))
    ranked = [request for request in funding.requests if request.running_total]
    return any(r.certainty == Certainty.IN and r.project.id not in funded for r in ranked) and any(
        r.certainty != Certainty.IN and r.project.id in funded for r in ranked
    )


def _amounts(funding: Funding, given: Amounts) -> dict[str, str]:
    amounts, problems = {}, []
    for project in competing(funding.release, funding.outcome.prize, [*given]):
        asked, amount = funding.asked.get(project.id), given[project.id]
        amount = asked if amount is None else amount
        if amount is None or amount <= 0:
            problems.append(_("Give an amount for %s.") % project.title)
        elif asked and amount > asked:
            problems.append(_("%s asked for less than that.") % project.title)
        else:
            amounts[project.id] = f"{amount:.2f}"
    if problems:
        raise Invalid({"funded": problems[:20]})
    return amounts


def _within_budget(funding: Funding, funded: Amounts) -> dict[str, str]:
    amounts, budget = _amounts(funding, funded), funding.budget
    if (over := sum(as_amounts(amounts).values()) - budget.total) > 0:
        raise Invalid({"funded": [_("This is %s over the budget.") % budget.in_words(over)]})
    return amounts


def _eligible(funding: Funding, ids: Sequence[str]) -> list[Entrant]:
    projects = competing(funding.release, funding.outcome.prize, ids)
    require_free_for_panel(funding.release, funding.outcome.prize, projects)
    return projects


def _store(
    log: Log, funding: Funding, amounts: dict[str, str], waitlist: Sequence[str], reason: str
) -> None:
    release, outcome = funding.release, funding.outcome
    # By title, since the order of the funded would give their ranks away.
    winners = sorted(_eligible(funding, [*amounts]), key=lambda project: project.title)
    waiting = [p.id for p in competing(release, outcome.prize, waitlist) if p.id not in amounts]
    kind = Decision.Kind.PANEL
    store_decision(log, release, outcome, kind, winners, reason, amounts=amounts, waitlist=waiting)


def _undrawn(prize: Prize) -> Lottery:
    if not (lottery := Lottery.objects.filter(prize=prize).first()):
        raise Conflict(_("Fix the lottery's pool first."), code="no_lottery")
    if lottery.seed:
        raise Conflict(_("The lottery has been drawn, and that stands."), code="lottery_drawn")
    return lottery


def _pool_is_fixed() -> Conflict:
    return Conflict(_("A lottery's pool is fixed. Draw it, or cancel it."), code="pool_fixed")
