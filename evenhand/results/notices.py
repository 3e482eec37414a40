"""Finds what has made the published results untrue since. Their pages say so until a correction."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from audit.models import Entry
from evenhand.results.models import Decision
from evenhand.results.outcome import work_out
from evenhand.results.selectors import PublishedResults
from evenhand.results.sources import RunOrder, Sources
from events.access import Access
from events.cache import cached_as_of
from events.models import Event, Prize
from judging.selectors import runs
from submissions.models import Status
from voting.selectors.polls import poll_of
from voting.selectors.tally import count_ballots

# All that can change a published ranking or its winners while its round stays closed.
CHANGES = """project.ruled project.ruling_reversed judge.conflicted judge.cleared judge.unsettled
    floor.accepted file.imported event.changed prize.added prize.changed prize.removed prize.ordered
    prize.budget_set results.pool_fixed
    round.added round.changed round.removed results.decided results.tie_settled results.tie_reopened
    project.submitted project.corrected project.retracted
    ballot.voided ballot.verdict_reversed vote.changed vote.published results.published""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Notice:
    code: str
    detail: str


def departed(event: Event) -> set[str]:
    """Return the ids of the projects that were withdrawn or disqualified."""
    gone = event.projects.filter(status__in=[Status.WITHDRAWN, Status.DISQUALIFIED])
    return set(gone.values_list("external_id", flat=True))


def notices(
    access: Access, results: PublishedResults, gone: list[str], *, vote_only: bool = False
) -> list[Notice]:
    """Return the warnings for the current results. `gone` are listed titles that have departed."""
    found = []
    if not vote_only and any(not shown.round.published_at for shown in results.newest().values()):
        detail = _("The organizers have reopened judging, so these results may change.")
        found.append(Notice("reopened", detail))
    if gone:
        detail = _("No longer in the event, but still listed in this version: %s.")
        found.append(Notice("departed", detail % ", ".join(gone)))
    if not found and is_outdated(access, results, vote_only=vote_only):
        detail = _(
            "Entries, reviews or decisions have changed since these results were published, so "
            "they may be corrected."
        )
        found.append(Notice("outdated", detail))
    return found


def is_outdated(access: Access, results: PublishedResults, *, vote_only: bool = False) -> bool:
    """Return whether publishing now would change a ranking or a winner that is public."""
    # A version that only brings its prizes into line keeps its ranking, however stale that is.
    shown = {publication.run_id for publication in results.newest().values()}
    times = [p.published_at for p in results.publications if p.run_id in shown]
    if results.tally and results.tally.published:
        times.append(results.tally.published.published_at)
    changes = Entry.objects.filter(chain=access.event.chain, action__in=CHANGES)
    last = changes.order_by("-number").values_list("hash", "at").first()
    causes = changes.exclude(action__endswith=".published")
    if not (last and times and causes.filter(at__gte=min(times)).exists()):
        return False
    differs = partial(_differs, access, results, vote_only)
    return cached_as_of(access.event, f"outdated {vote_only}", last[0], differs)


class _BareOrder(RunOrder):
    """An order with no close calls, which spares a visitor's request the fit."""

    def chance_to_beat(self, project: Any, rival: Any) -> float:
        return 0.0


def _differs(access: Access, results: PublishedResults, vote_only: bool) -> bool:
    newest, count = results.newest(), count_ballots(access.event) if results.tally else None
    if not vote_only and any(runs.is_outdated(shown.run) for shown in newest.values()):
        return True
    if (
        results.tally
        and count
        and not results.tally.is_part_of(replace(count, wins=results.tally.wins))
    ):
        return True
    held: dict[int, set[str]] = {}
    for award in results.prizes():
        if vote_only and award.prize.kind != Prize.Kind.COMMUNITY:
            continue
        held.setdefault(award.prize_id, set()).update(
            [award.project.external_id] if award.project else []
        )
    paid = {(a.prize_id, a.project.external_id): a.amount for a in results.prizes() if a.project}
    for prize, amounts in Decision.objects.filter(prize__in=held).values_list("prize", "amounts"):
        if any(paid.get((prize, id), Decimal(due)) != Decimal(due) for id, due in amounts.items()):
            return True
    grants = (award for award in results.prizes() if award.amount and award.prize_id in held)
    if any(grant.currency != grant.prize.budget.currency for grant in grants):
        return True
    # Only a tie that people settled can give a prize to others than the leaders.
    ties = Decision.objects.filter(prize__event=access.event, kind=Decision.Kind.TIE)
    order = RunOrder if ties.exists() else _BareOrder
    sources = Sources(
        access.event,
        {round: order(shown.run) for round, shown in newest.items()},
        votes=count.count if count else None,
        share_narrow=bool(count and poll_of(access).share_narrow),
    )
    return any(
        not outcome.is_decided
        or {winner.id for winner in outcome.winners} != held[outcome.prize.pk]
        for outcome in work_out(sources)
        if outcome.prize.pk in held
    )
