"""What one voter sees: their own ballot, and the projects in their own order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from django.core.cache import caches
from django.db.models import QuerySet

from evenhand.core.hashing import sha256
from evenhand.core.prepared import first, prepared
from events.access import Access
from submissions.models import Membership, Project
from submissions.selectors.projects import gallery, hides_teams
from voting.counting import cost
from voting.models import Ballot, Choices, Poll
from voting.shuffle import Keys, shuffled
from voting.voters import Voter


class BallotCard(NamedTuple):
    id: str
    title: str
    summary: str
    thumbnail: str
    track: str
    team_name: str
    own: bool


class Choice(NamedTuple):
    project: str
    title: str  # Empty once the project has left the event.
    votes: int


@dataclass(frozen=True)
class VoterBallot:
    """A ballot as its voter sees it. That is the same whether or not it has been voided."""

    poll: Poll
    votes: Choices

    @property
    def spent(self) -> int:
        return cost(self.votes)

    @property
    def left(self) -> int:
        return self.poll.budget - self.spent

    def choices(self) -> list[Choice]:
        titles = dict(_titles(self.poll.event_id, *self.votes)) if self.votes else {}
        return [Choice(id, titles.get(id, ""), votes) for id, votes in sorted(self.votes.items())]


class ShuffledProjects(Sequence[Any]):
    """The projects in one voter's order, for a paginator. Only the page shown is read."""

    def __init__(self, access: Access, voter: Voter, *, q: str = "", track: str = "") -> None:
        def matching() -> Keys:
            keys = gallery(access, q=q, track=track).values_list("pk", flat=True)
            return np.fromiter(keys, dtype=np.uint64)

        name = sha256(f"ballot projects {access.cache_version} {hides_teams(access)} {track} {q}")
        keys = cast(Keys, caches["template_fragments"].get_or_set(name, matching))
        self.access, self.keys = access, shuffled(keys, int(voter.key[:16], 16))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, part: Any) -> Any:
        keys, person = self.keys[part].tolist(), self.access.person
        own, blind = _teams_of(person.pk) if person else [], hides_teams(self.access)
        cards = {
            key: BallotCard._make([*words, "" if blind else team_name, team in own])
            for key, team, team_name, *words in (_cards(*keys) if keys else [])
        }
        return [cards[key] for key in keys]


def own_ballot(voter: Voter) -> VoterBallot:
    return VoterBallot(voter.poll, stored_choices(voter) or {})


def stored_choices(voter: Voter) -> Choices | None:
    return first(_choices(voter.key))


@prepared
def _choices(key: str) -> QuerySet[Ballot, Choices]:
    return Ballot.objects.filter(key=key).values_list("choices", flat=True)


@prepared
def _titles(event_id: int, *ids: str) -> QuerySet[Project, Any]:
    standing = Project.objects.submitted().filter(event=event_id, external_id__in=ids)
    return standing.values_list("external_id", "version__title")


@prepared
def _cards(*keys: int) -> QuerySet[Project, Any]:
    words = ["external_id", "version__title", "version__summary", "version__thumbnail"]
    chosen = Project.objects.filter(pk__in=keys)
    return chosen.values_list("pk", "team", "team__name", *words, "track__name")


@prepared
def _teams_of(person_id: int) -> QuerySet[Membership, int]:
    return Membership.objects.filter(person=person_id).values_list("team", flat=True)
