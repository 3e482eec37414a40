"""Records what people decide about prizes. Nothing here is public until it is published."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile
from types import MappingProxyType

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid, NotFound
from evenhand.core.models import validate
from evenhand.results import actions
from evenhand.results.models import Basis, Decision
from evenhand.results.outcome import PrizeOutcome, obstacles
from evenhand.results.release import Release, board, whole_release
from evenhand.results.services.planning import writing_as_planned
from evenhand.results.sources import Entrant
from events.access import Access, Permission
from events.models import Prize
from events.selectors import by_id
from judging.models import RankingRun
from judging.services.runs import rank_round


def decide_prize(
    access: Access, *, prize_id: str, winners: Sequence[str], reason: str = ""
) -> PrizeOutcome:
    """Give the prize to these projects or, with none, leave it unawarded."""
    access.require_writable(Permission.MANAGE)
    prize, release = by_id(access.event.prizes.all(), prize_id), board(access)
    round = release.outcome_of(prize).round
    is_unranked = prize in round.decided_prizes() and round.has_begun() and not round.runs.exists()
    if is_unranked and not reason.strip():
        # Only a ranking can tell whether this overrides the scores.
        rank_round(access, round_id=round.external_id)
    with writing_as_planned(access, lambda: board(access)) as (log, release):
        outcome = scored_outcome(release, prize_id, run=None)
        prize, chosen = outcome.prize, competing(release, outcome.prize, winners)
        if chosen and prize.pk in release.sources.budgets:
            message = _("This prize is a budget, so decide its funding, with the amounts.")
            raise Conflict(message, code="has_budget")
        if outcome.overrides(chosen) and not reason.strip():
            message = _(
                "This goes against the scores or the votes. Say why: the results will show it."
            )
            raise Invalid({"reason": [message]})
        require_free_for_panel(release, prize, chosen)
        store_decision(log, release, outcome, Decision.Kind.PANEL, chosen, reason)
    return board(access).outcome_of(prize)


def settle_tie(
    access: Access,
    *,
    prize_id: str,
    chosen: Collection[str],
    reason: str = "",
    run: RankingRun | None = None,
) -> None:
    """Choose among the tied projects. More of them than there are places makes a shared prize."""
    with writing_as_planned(access, lambda: whole_release(access, using=run)) as (log, release):
        outcome = scored_outcome(release, prize_id, run)
        if outcome.decision and set(outcome.decision.chosen) == set(chosen):
            return
        require_tie(outcome)
        picked = [project for project in outcome.tied if project.id in chosen]
        if len(picked) < max(len(set(chosen)), outcome.contested_places):
            message = _("Choose at least %d of the tied projects.") % outcome.contested_places
            raise Invalid({"chosen": [message]})
        if len(picked) < len(outcome.tied) and not reason.strip():
            message = _("Say why the others lose out. The results will show it.")
            raise Invalid({"reason": [message]})
        winners = [*outcome.clear, *picked]
        _require_free(_above(release, outcome.prize), outcome.prize, winners)
        store_decision(log, release, outcome, Decision.Kind.TIE, winners, reason)


def follow_score_order(access: Access) -> int:
    """Settle every open close call by the order of the scores, and count them."""
    with writing_as_planned(access, lambda: board(access)) as (log, release):
        close_calls = [outcome for outcome in release.outcomes if outcome.has_open_tie]
        for outcome in close_calls:
            store_decision(log, release, outcome, Decision.Kind.ORDER, outcome.proposed)
    return len(close_calls)


def withdraw_decision(access: Access, *, prize_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        prize = by_id(access.event.prizes.all(), prize_id)
        if discard_decision(access, prize):
            log.record(actions.DECISION_WITHDRAWN, prize=prize_id)


def discard_decision(access: Access, prize: Prize) -> bool:
    """Delete a prize's decision, warning of what was typed, and return whether it had one."""
    stored = Decision.objects.filter(prize=prize)
    if decision := stored.exclude(kind=Decision.Kind.ORDER).last():
        if decision.amounts:
            total = prize.budget.in_words(sum(map(Decimal, decision.amounts.values()), Decimal()))
            lost = _("These lose their amounts, %s in all") % total
        elif decision.by_sponsor:
            lost = _("The sponsor's choice is deleted")
        else:
            lost = _("These are no longer chosen")
        warn_of_projects(access, lost, decision.winners)
        warn_of_projects(access, _("The waiting list is deleted"), decision.waitlist)
        warn_of_projects(access, _("The reserves are deleted"), decision.reserves)
        if decision.reason:
            access.warn(_("The reason is deleted: “%s”") % decision.reason)
    return bool(stored.delete()[0])


def warn_of_projects(access: Access, consequence: str, ids: Iterable[str]) -> None:
    projects = access.event.projects.filter(external_id__in=ids).order_by("version__title")
    access.warn_of(consequence, projects.values_list("version__title", flat=True))


def scored_outcome(release: Release, prize_id: str, run: RankingRun | None) -> PrizeOutcome:
    """Return the outcome of a prize, which has to be one of the run's round if that is given."""
    for outcome in release.outcomes:
        if outcome.prize.external_id == prize_id and (not run or outcome.round == run.round):
            return outcome
    raise NotFound(_("This round decides no such prize."))


def require_tie(outcome: PrizeOutcome) -> None:
    if not outcome.has_open_tie:
        raise Conflict(_("This prize has no open tie."), code="no_tie")


def competing(release: Release, prize: Prize, ids: Sequence[str]) -> list[Entrant]:
    entrants = {project.id: project for project in release.sources.entrants(prize)}
    problems = []
    for id in ids:
        if (project := release.sources.projects.get(id)) is None:
            problems.append(_("This event has no project %s.") % id)
        elif not project.is_standing:
            problems.append(_("%s is no longer in the event.") % project.title)
        elif id not in entrants:
            problems.append(_("%s does not compete for this prize.") % project.title)
    if problems:
        raise Invalid({"winners": problems[:20]})
    return list({entrants[id].original: entrants[id] for id in ids}.values())


def require_free_for_panel(release: Release, prize: Prize, winners: list[Entrant]) -> None:
    # A higher prize that only the scores have filled can still be decided to match.
    _require_free((o for o in _above(release, prize) if o.basis == Basis.PANEL), prize, winners)


def _above(release: Release, prize: Prize) -> Iterable[PrizeOutcome]:
    return takewhile(lambda outcome: outcome.prize != prize, release.outcomes)


def _require_free(higher: Iterable[PrizeOutcome], prize: Prize, winners: list[Entrant]) -> None:
    for project, cause, other in obstacles(higher, prize, winners):
        names = {"project": project.title, "prize": other}
        if cause == "ladder":
            message = _("%(project)s has %(prize)s, and no project takes two places.")
            raise Conflict(message % names, code="already_placed")
        message = _("With %(prize)s, the team of %(project)s has all the prizes that one team may.")
        raise Conflict(message % names, code="over_prize_limit")


def store_decision(
    log: Log,
    release: Release,
    outcome: PrizeOutcome,
    kind: str,
    winners: list[Entrant],
    reason: str = "",
    *,
    amounts: Mapping[str, str] = MappingProxyType({}),
    waitlist: Sequence[str] = (),
) -> None:
    prize, order = outcome.prize, release.sources.orders.get(outcome.round.pk)
    ids = [project.id for project in winners]
    stored = Decision.objects.filter(prize=prize).order_by("pk")
    standing = stored.values_list(
        "kind", "terms", "winners", "reason", "amounts", "waitlist"
    ).last()
    if standing == (kind, prize.terms, ids, reason.strip(), dict(amounts), list(waitlist)):
        return
    decision = Decision(
        prize=prize,
        kind=kind,
        run=order.run if order else None,
        terms=prize.terms,
        winners=ids,
        chosen=[project.id for project in winners if project not in outcome.clear],
        reason=reason.strip(),
        amounts=dict(amounts),
        waitlist=list(waitlist),
    )
    validate(decision)
    stored.delete()
    decision.save()
    if amounts:
        budget = release.sources.budgets[prize.pk]
        sums = {id: budget.in_words(Decimal(amount)) for id, amount in amounts.items()}
        log.record(actions.DECIDED, prize=prize.external_id, chosen=ids, amounts=sums, note=reason)
    elif kind == Decision.Kind.PANEL:
        log.record(actions.DECIDED, prize=prize.external_id, chosen=ids, note=reason)
    else:
        log.record(
            actions.TIE_SETTLED, prize=prize.external_id, chosen=decision.chosen, note=reason
        )
