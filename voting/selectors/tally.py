"""The tally: live for organizers, and for everybody else only once it is published."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from audit.actions import Audience
from evenhand.core.errors import Forbidden
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Event
from voting.counting import ProjectVotes, VoteCount, counted_as
from voting.models import Ballot, Poll, PublishedTally, Verdict, Win
from voting.models.ballots import BALLOTS_PER_STEP
from voting.selectors.polls import find_poll, poll_of

Value = TypeVar("Value")
# A ballot as it was at the last step of the counts.
HELD_CHOICES = Coalesce("held_choices", "choices")
HELD_MINUTE = Case(When(held_choices__isnull=True, then=F("minute")), default=F("held_minute"))


@dataclass(frozen=True)
class Tally:
    ballots: int
    voided: int
    standings: list[ProjectVotes]
    # Prizes depend on each other, so a count has none until the event's outcome gives them.
    wins: list[Win]
    published: PublishedTally | None = None
    count: VoteCount | None = None  # Not kept with a published one.
    in_steps: bool = False

    def is_part_of(self, later: "Tally") -> bool:
        """Return whether the later tally has the same count, and at most adds prizes."""
        own = {win.prize_id for win in self.wins}
        kept = [win for win in later.wins if win.prize_id in own]
        same_count = (self.voided, self.standings) == (later.voided, later.standings)
        return same_count and _gist(self.wins) == _gist(kept)

    def says_the_same_as(self, other: "Tally") -> bool:
        return self.is_part_of(other) and other.is_part_of(self)

    def as_seen_by(self, access: Access) -> "Tally":
        """Return the tally as far down as the viewer may see it."""
        if access.results_detail == Event.ResultsDetail.ALL:
            return self
        won = {win.project.external_id for win in self.wins}
        placed = [row for row in self.standings if row.id in won] or self.standings[:1]
        if access.results_detail == Event.ResultsDetail.WINNERS or not placed:
            return replace(self, standings=[])
        least = placed[-1].votes - placed[-1].margin
        return replace(self, standings=[row for row in self.standings if row.votes >= least])

    @property
    def headline(self) -> str:
        if self.in_steps and not self.ballots:
            return _("Counts appear once %d people have voted.") % BALLOTS_PER_STEP
        if not self.standings:
            return "" if self.ballots else _("Nobody has voted.")
        leader = self.standings[0]
        facts = {"title": leader.title, "lead": leader.lead, "margin": leader.margin}
        if leader.clear:
            return _("%(title)s leads by %(lead)d, more than chance would explain.") % facts
        if not leader.lead:
            return _("First place is a tie.")
        message = _(
            "%(title)s leads by %(lead)d, which is too little to mean anything: "
            "chance alone would explain up to %(margin)d."
        )
        return message % facts


def tally_for(access: Access) -> Tally:
    if access.manages:
        return live_tally(access, poll_of(access))
    if published := published_tally(access):
        return published.as_seen_by(access)
    raise Forbidden


def live_tally(access: Access, poll: Poll) -> Tally:
    return until_next_ballot(access, poll, "tally", count_ballots)


def published_tally(access: Access) -> Tally | None:
    def read() -> Tally | None:
        poll = find_poll(access)
        published = poll.tallies.order_by("number").last() if poll else None
        if published is None:
            return None
        standings, published.standings = list(map(ProjectVotes._make, published.standings)), []
        wins = list(published.wins.select_related("prize", "project__team", "project__version"))
        return Tally(published.ballots, published.voided, standings, wins, published)

    access.require(Permission.VIEW)
    if not access.event.has_vote:
        return None
    return until_next_write(access.event, "published-tally", read, Audience.PUBLIC)


def published_versions(poll: Poll) -> QuerySet[PublishedTally]:
    return poll.tallies.defer("standings").order_by("number")


def until_next_ballot(
    access: Access, poll: Poll, name: str, compute: Callable[[Event, bool], Value]
) -> Value:
    """Return a figure for organizers. Before the close it is worked out in steps of ballots."""
    access.require(Permission.MANAGE)
    event, in_steps = access.event, not poll.has_closed
    return until_next_write(
        event, f"{name}:{in_steps}", lambda: compute(event, in_steps), revision=poll.revision
    )


def count_ballots(event: Event, in_steps: bool = False) -> Tally:
    stored = valid_ballots(event).values_list(HELD_CHOICES if in_steps else "choices", flat=True)
    originals = originals_in(event)
    ballots = [counted for choices in stored if (counted := counted_as(choices, originals))]
    count = VoteCount(ballots)
    standings = list(count.standings(titles_in(event)))
    voided = event.ballots.filter(verdict__kind=Verdict.Kind.VOID).count()
    return Tally(len(ballots), voided, standings, wins=[], count=count, in_steps=in_steps)


def valid_ballots(event: Event) -> QuerySet[Ballot]:
    return event.ballots.exclude(verdict__kind=Verdict.Kind.VOID)


def originals_in(event: Event) -> dict[str, str]:
    """Map each entry that can gain votes to the one that they count for."""
    standing = event.projects.submitted()
    pairs = dict(
        standing.values_list("external_id", Coalesce("duplicate_of__external_id", "external_id"))
    )
    return {copy: original for copy, original in pairs.items() if original in pairs}


def titles_in(event: Event) -> dict[str, str]:
    return dict(event.projects.values_list("external_id", "version__title"))


def _gist(wins: list[Win]) -> set[tuple[object, ...]]:
    return {(win.prize_id, win.prize_name, win.project_id, win.shared) for win in wins}
