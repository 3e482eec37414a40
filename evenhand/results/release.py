"""Works out what publishing would write, without writing it. The board and the preview show it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from django.utils import timezone

from evenhand.core.hashing import canonical_json, sha256
from evenhand.results.models import Award, Basis, Decision, Publication
from evenhand.results.outcome import PrizeOutcome, work_out
from evenhand.results.selectors import PublishedResults, pending_rounds, stored_results
from evenhand.results.sources import RunOrder, Sources
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Prize
from judging.models import Budget, RankingRun, Round
from judging.selectors import rounds, runs
from submissions.models import Project
from voting.models import Poll, Win
from voting.selectors.polls import find_poll
from voting.selectors.tally import Tally, count_ballots, live_tally


class Ranking(NamedTuple):
    """The run by which a round's prizes are filled."""

    round: Round
    run: RankingRun | None
    is_current: bool = True
    closes: bool = False  # Whether publishing ends the round, which is not published now.


@dataclass(frozen=True)
class Version:
    """A publication and its awards, not yet saved."""

    publication: Publication
    awards: list[Award]
    closes: bool
    has_new_scorecards: bool


class Release:
    """The results as they would be if these rankings, and this count of votes, were published."""

    def __init__(
        self,
        access: Access,
        published: PublishedResults,
        rankings: Iterable[Ranking],
        *,
        poll: Poll | None = None,
        count: Tally | None = None,
    ) -> None:
        self.access, self.published, self.rankings = access, published, list(rankings)
        self.poll, self.now = poll, timezone.now()
        self._count = count or (count_ballots(access.event) if poll else None)
        self.sources = Sources(
            access.event,
            {r.round.pk: RunOrder(r.run) if r.run else None for r in self.rankings},
            votes=self._count.count if self._count else None,
            share_narrow=bool(poll and poll.share_narrow),
        )
        self.outcomes = work_out(self.sources)

    def outcome_of(self, prize: Prize) -> PrizeOutcome:
        return next(outcome for outcome in self.outcomes if outcome.prize == prize)

    def waiting_for(self, outcome: PrizeOutcome) -> list[str]:
        """Return the ids of those on a budget's waiting list who are still in the event."""
        decision, projects = outcome.last_decision, self.sources.projects
        listed = decision.waitlist if decision else []
        return [id for id in listed if id in projects and projects[id].is_standing]

    @cached_property
    def versions(self) -> list[Version]:
        """A new version for each round that closes, or whose ranking or prizes have changed."""
        newest, versions = self.published.newest(), []
        for round, run, _is_current, closes in self.rankings:
            if run is None:
                continue
            earlier = newest.get(round.pk)
            given = [
                outcome
                for outcome in self.outcomes
                if outcome.is_decided and outcome.basis != Basis.VOTE and outcome.round == round
            ]
            publication = Publication(
                round=round,
                run=run,
                number=earlier.number + 1 if earlier else 1,
                published_at=self.now,
                finalists=self._finalists if closes else [],
                waitlist=sorted({id for outcome in given for id in self.waiting_for(outcome)}),
            )
            awards = [
                award
                for outcome in given
                for award in _awards(
                    publication, outcome, self._projects, self.sources.budgets.get(outcome.prize.pk)
                )
            ]
            is_new = earlier is None or earlier.run_id != run.pk
            if earlier and not (is_new or closes):
                before, after = _gist(self.published.awards_of(earlier)), _gist(awards)
                if before == after and earlier.waitlist == publication.waitlist:
                    continue
                changed = {prize for prize, *_rest in before ^ after}
                publication.only_adds = changed.isdisjoint(prize for prize, *_rest in before)
            versions.append(Version(publication, awards, closes, is_new or closes))
        return versions

    @cached_property
    def tally(self) -> Tally | None:
        """The count of votes with the prizes that it gives."""
        wins = [
            Win(
                prize=outcome.prize,
                prize_name=outcome.prize.name,
                project=self._projects[winner.pk],
                title=winner.title,
                shared=outcome.is_shared_by(winner),
                narrow=winner in outcome.narrow,
            )
            for outcome in self.outcomes
            if outcome.is_decided and outcome.basis == Basis.VOTE
            for winner in outcome.winners
        ]
        return replace(self._count, wins=wins) if self._count else None

    @property
    def changes_tally(self) -> bool:
        earlier = self.published.tally
        return self.tally is not None and not (earlier and earlier.says_the_same_as(self.tally))

    @property
    def is_current(self) -> bool:
        return all(ranking.is_current for ranking in self.rankings)

    @property
    def is_empty(self) -> bool:
        return not (self.versions or self.changes_tally)

    @property
    def corrects_tally(self) -> bool:
        earlier = self.published.tally
        return bool(earlier and self.tally and not earlier.is_part_of(self.tally))

    @property
    def needs_reason(self) -> bool:
        """Whether it takes back anything that is public. A reopened round has given its reason."""
        changed = (v.publication.is_correction and not v.closes for v in self.versions)
        return any(changed) or self.corrects_tally

    @property
    def fingerprint(self) -> str:
        """Differs whenever the winners do, so that a button publishes what its page showed."""
        winners: list[object] = [
            [o.prize.pk, [w.id for w in o.winners], o.amounts, sorted(self.waiting_for(o))]
            for o in self.outcomes
            if o.is_decided
        ]
        return sha256(canonical_json(winners))

    def as_published(self) -> PublishedResults:
        """Return the results as people would then find them."""
        new = [version.publication for version in self.versions]
        return PublishedResults(
            sorted([*new, *self.published.publications], key=lambda p: (p.round_id, -p.number)),
            [*self.published.awards, *(a for version in self.versions for a in version.awards)],
            self.tally or self.published.tally,
        )

    @cached_property
    def _projects(self) -> dict[int, Project]:
        won = {winner.pk for outcome in self.outcomes for winner in outcome.winners}
        return Project.objects.select_related("team").in_bulk(won)

    @cached_property
    def _finalists(self) -> list[str]:
        later = pending_rounds(self.access.event).exclude(pk__in=self.sources.orders)
        shortlists = later.filter(scope=Round.Scope.SHORTLIST, shortlist__isnull=False)
        return sorted(set(shortlists.values_list("shortlist__external_id", flat=True)))


def whole_release(access: Access, *, using: RankingRun | None = None) -> Release:
    """Plan publishing every round by its newest ranking, or one by `using`, and a closed vote."""
    published, poll = stored_results(access), find_poll(access)
    rankings = [
        ranking._replace(run=using) if using and using.round_id == ranking.round.pk else ranking
        for ranking in newest_rankings(access, published)
    ]
    return Release(access, published, rankings, poll=poll if poll and poll.has_closed else None)


def board(access: Access) -> Release:
    """Return `whole_release` from the cache. It is shared, so change nothing in it."""
    access.require(Permission.MANAGE)
    poll = find_poll(access)
    return until_next_write(
        access.event,
        "board",
        lambda: whole_release(Access.for_operator(access.event)),
        revision=poll.revision if poll and poll.has_closed else -1,  # It closes by the clock.
    )


def round_release(access: Access, run: RankingRun) -> Release:
    """Plan publishing one round, with whatever that settles in those that are out already."""
    published = stored_results(access)
    rankings = [r for r in published_rankings(published) if r.round != run.round]
    poll = find_poll(access) if published.tally and _vote_is_entangled(access) else None
    return Release(access, published, [*rankings, Ranking(run.round, run, closes=True)], poll=poll)


def vote_release(access: Access, poll: Poll, *, live: bool = False) -> Release:
    """Plan publishing the vote alone or, with `live`, show what its count so far would give."""
    published = stored_results(access)
    rankings = published_rankings(published) if _vote_is_entangled(access) else []
    count = live_tally(access, poll) if live else None
    return Release(access, published, rankings, poll=poll, count=count)


def published_rankings(published: PublishedResults) -> list[Ranking]:
    return [Ranking(shown.round, shown.run) for shown in published.newest().values()]


def newest_rankings(access: Access, published: PublishedResults) -> Iterator[Ranking]:
    """Yield each round's ranking: the published one while it holds, or else the newest."""
    access.require(Permission.MANAGE)
    newest = published.newest()
    for round in rounds.rounds(access).filter(tie_break_for=None):
        shown = newest.get(round.pk)
        if shown and round.published_at and not runs.is_outdated(shown.run):
            yield Ranking(round, shown.run)
        else:
            current = runs.current_run(access, round)
            run = current or runs.runs(access, round).filter(state=RankingRun.State.DONE).first()
            yield Ranking(round, run, is_current=bool(current), closes=not round.published_at)


def _vote_is_entangled(access: Access) -> bool:
    """Return whether the vote's prizes and the judges' can change each other's winners."""
    overruled = Decision.objects.filter(prize__event=access.event, prize__kind=Prize.Kind.COMMUNITY)
    return bool(access.event.max_prizes_per_team) or overruled.exists()


def _awards(
    publication: Publication,
    outcome: PrizeOutcome,
    projects: Mapping[int, Project],
    budget: Budget | None,
) -> list[Award]:
    reason = outcome.decision.reason if outcome.decision else ""
    amounts = outcome.amounts
    is_panels = outcome.basis == Basis.PANEL
    prize = {"prize": outcome.prize, "prize_name": outcome.prize.name, "basis": outcome.basis}
    prize["by_sponsor"] = bool(outcome.decision and outcome.decision.by_sponsor)
    if is_panels and not outcome.winners:
        return [Award(publication=publication, reason=reason, **prize)]
    return [
        Award(
            publication=publication,
            project=projects[winner.pk],
            title=winner.title,
            amount=Decimal(amounts[winner.id]) if winner.id in amounts else None,
            currency=budget.currency if budget else "",
            shared=outcome.is_shared_by(winner),
            close=winner in outcome.tied and not is_panels,
            reason=reason if is_panels or winner in outcome.tied else "",
            **prize,
        )
        for winner in outcome.listed_winners
    ]


def _gist(awards: Iterable[Award]) -> set[tuple[object, ...]]:
    said = "prize_id prize_name project_id basis by_sponsor shared reason amount currency"
    return set(map(attrgetter(*said.split()), awards))
