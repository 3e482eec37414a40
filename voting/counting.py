"""The arithmetic of ballots: what they cost, what they add up to, and which leads are real."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.core.validators import slug_re
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid, Refusal
from voting.models import Choices, Poll, PublishedTally

Z_95 = 1.96


class ProjectVotes(NamedTuple):
    rank: int
    id: str
    title: str
    votes: int
    voters: int
    lead: int  # Over the next project.
    margin: int  # The largest lead that chance would explain.

    @property
    def clear(self) -> bool:
        return self.lead > self.margin


def cost(choices: Choices) -> int:
    """Return the sum of the squared votes, which for a fixed ballot is their number."""
    return sum(votes * votes for votes in choices.values())


def check_choices(poll: Poll, choices: Any) -> None:
    if not isinstance(choices, dict) or any(type(n) is not int or n < 1 for n in choices.values()):
        raise Invalid({"votes": [_("Give each project a whole number of votes.")]})
    if not all(slug_re.match(project) for project in choices):
        raise Invalid({"votes": [_("Name each project by its id.")]})
    if not poll.is_quadratic and any(votes > 1 for votes in choices.values()):
        raise Invalid({"votes": [_("Each project can have one of your votes at most.")]})
    if cost(choices) > poll.budget:
        message = (
            _("That would cost %(cost)d credits, and you have %(budget)d. Take some back first.")
            if poll.is_quadratic
            else _("That would be %(cost)d votes, and you have %(budget)d. Take one back first.")
        )
        raise Refusal(message % {"cost": cost(choices), "budget": poll.budget}, code="over_budget")


def check_standings(published: PublishedTally) -> None:
    """Validate standings that come from a file."""
    kinds = list(ProjectVotes.__annotations__.values())
    if not isinstance(published.standings, list) or not all(
        isinstance(row, list) and list(map(type, row)) == kinds for row in published.standings
    ):
        raise Invalid({"standings": [_("These are not the rows of a tally.")]})


def counted_as(choices: Choices, originals: Mapping[str, str]) -> Choices:
    """Return the choices without departed projects, and with merged copies as their originals."""
    counted: Choices = {}
    for project, votes in choices.items():
        if original := originals.get(project):
            counted[original] = max(votes, counted.get(original, 0))
    return counted


class VoteCount:
    def __init__(self, ballots: Iterable[Choices]) -> None:
        self.support: dict[str, dict[int, int]] = defaultdict(dict)
        for number, choices in enumerate(ballots):
            for project, votes in choices.items():
                self.support[project][number] = votes
        self.votes = {project: sum(given.values()) for project, given in self.support.items()}
        self.order = sorted(self.votes, key=lambda project: (-self.votes[project], project))

    def lead(self, ahead: str, behind: str | None) -> tuple[int, int]:
        """Return the lead, and the largest that chance would explain 19 times in 20.

        If people liked both projects equally, each ballot's difference between the two would be
        as likely to have the other sign. The 1 corrects the normal curve for whole numbers.
        """
        ours, theirs = self.support[ahead], self.support[behind] if behind else {}
        gaps = [ours.get(ballot, 0) - theirs.get(ballot, 0) for ballot in ours.keys() | theirs]
        return sum(gaps), int(1 + Z_95 * math.hypot(*gaps))

    def is_clear(self, ahead: str, behind: str) -> bool:
        lead, margin = self.lead(ahead, behind)
        return lead > margin

    def is_level(self, ahead: str, behind: str, *, loosely: bool) -> bool:
        """Return whether their votes are equal or, `loosely`, differ by no more than chance."""
        return (
            not self.is_clear(ahead, behind) if loosely else self.votes[ahead] == self.votes[behind]
        )

    def standings(self, titles: Mapping[str, str]) -> Iterator[ProjectVotes]:
        ranks: dict[int, int] = {}
        for place, (project, below) in enumerate(
            zip(self.order, [*self.order[1:], None], strict=False), start=1
        ):
            votes, voters = self.votes[project], len(self.support[project])
            rank = ranks.setdefault(votes, place)
            yield ProjectVotes(
                rank, project, titles[project], votes, voters, *self.lead(project, below)
            )
