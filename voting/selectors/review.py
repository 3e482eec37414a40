"""The queue of suspicious ballots. It knows them by pseudonym alone."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from events.access import Access, Permission
from events.models import Event
from voting.clusters import SMALLEST, BallotTraits, find_clusters
from voting.counting import counted_as
from voting.evidence import BallotBurst, Electorate, Evidence, burst_of
from voting.models import Ballot, Code, Poll, Verdict
from voting.models.ballots import UNCHECKED
from voting.selectors.tally import (
    HELD_CHOICES,
    HELD_MINUTE,
    originals_in,
    titles_in,
    until_next_ballot,
    valid_ballots,
)

LEADERS_SHOWN = 5


class RankedProject(NamedTuple):
    id: str
    title: str
    votes: int
    rank: int


@dataclass(frozen=True)
class ClusterCase:
    ballots: list[str]
    others: int  # The ballots that it is compared with.
    evidence: list[Evidence]
    burst: BallotBurst | None
    project: RankedProject
    without: RankedProject  # The same project, were these ballots void.
    leaders_without: list[RankedProject]


@dataclass(frozen=True)
class ReviewQueue:
    cases: list[ClusterCase]
    ballots: int
    known_networks: int  # The ballots whose real network address is known.
    leaders_without: list[RankedProject]  # Were every case voided.
    unchecked: int  # Restored ballots of which it is not known whether they were flagged.

    @property
    def flagged(self) -> int:
        return sum(len(case.ballots) for case in self.cases)


def review_queue(access: Access, poll: Poll) -> ReviewQueue:
    return until_next_ballot(access, poll, "review", _build_queue)


def verdicts(access: Access) -> QuerySet[Verdict]:
    access.require(Permission.MANAGE)
    return access.event.verdicts.annotate(size=Count("ballots")).order_by("-pk")


def code_batches(access: Access) -> QuerySet[Code, Any]:
    access.require(Permission.MANAGE)
    sizes = {"size": Count("pk"), "unused": Count("pk", filter=Q(spent=False))}
    return access.event.codes.values("batch").annotate(**sizes).order_by("batch")


def codes(access: Access, batch: int) -> QuerySet[Code]:
    """Return a batch's codes, used ones too: leaving them out would show who has voted."""
    access.require(Permission.MANAGE)
    return access.event.codes.filter(batch=batch).order_by("pk")


def flags_to_archive(event: Event) -> dict[str, str]:
    """Return the flagged ballots' labels by pseudonym. They say no more than the queue does."""
    flags: dict[str, str] = {}
    # Voided ballots need theirs too, as a verdict can be undone.
    for ballots in (event.ballots.all(), valid_ballots(event)):
        for cluster in find_clusters(_with_traits(event, ballots)):
            ids = [ballot.id for ballot in cluster.ballots]
            flags |= dict.fromkeys(ids, min(ids))
    return flags


def _with_traits(
    event: Event, ballots: QuerySet[Ballot], in_steps: bool = False
) -> list[BallotTraits]:
    originals = originals_in(event)
    held: dict[str, Any] = {"choices": HELD_CHOICES, "minute": HELD_MINUTE} if in_steps else {}
    columns = (held.get(name, name) for name in BallotTraits._fields[1:])
    return [
        BallotTraits(id, counted, *traits)
        for id, choices, *traits in ballots.order_by("external_id").values_list(
            "external_id", *columns
        )
        if (counted := counted_as(choices, originals))
    ]


def _build_queue(event: Event, in_steps: bool) -> ReviewQueue:
    ballots, titles = _with_traits(event, valid_ballots(event), in_steps), titles_in(event)
    kept = set(valid_ballots(event).exclude(verdict=None).values_list("external_id", flat=True))
    electorate, votes = Electorate(ballots), _votes(ballots)
    cases, flagged = [], []
    for found in find_clusters(ballots):
        cluster = found._replace(ballots=[each for each in found.ballots if each.id not in kept])
        if len(cluster.ballots) < SMALLEST:
            continue
        without = votes - _votes(cluster.ballots)
        flagged += cluster.ballots
        cases.append(
            ClusterCase(
                ballots=sorted(ballot.id for ballot in cluster.ballots),
                others=len(ballots) - len(cluster.ballots),
                evidence=list(electorate.evidence(cluster)),
                burst=burst_of(cluster),
                project=_ranked(cluster.project, votes, titles),
                without=_ranked(cluster.project, without, titles),
                leaders_without=_leaders(without, titles),
            )
        )
    known = sum(bool(ballot.network) for ballot in ballots)
    unchecked = sum(ballot.flag == UNCHECKED and ballot.id not in kept for ballot in ballots)
    leaders = _leaders(votes - _votes(flagged), titles)
    return ReviewQueue(cases, len(ballots), known, leaders, unchecked)


def _votes(ballots: Iterable[BallotTraits]) -> Counter[str]:
    votes: Counter[str] = Counter()
    for ballot in ballots:
        for project, given in ballot.choices.items():
            votes[project] += given
    return votes


def _leaders(votes: Counter[str], titles: Mapping[str, str]) -> list[RankedProject]:
    return [_ranked(project, votes, titles) for project, _n in votes.most_common(LEADERS_SHOWN)]


def _ranked(project: str, votes: Counter[str], titles: Mapping[str, str]) -> RankedProject:
    own = votes[project]
    return RankedProject(project, titles[project], own, 1 + sum(n > own for n in votes.values()))
