"""A ballot leaves without anything that leads to its voter, who therefore cannot find it again."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.archives.table import ArchiveTable, Ids, Rows
from events.models import Event
from voting.counting import check_choices, check_standings
from voting.models import Ballot, Choices, Comment, Poll, PublishedTally, Verdict, Win


def seal(line: dict[str, Any], ids: Ids) -> None:
    """If the vote stayed open, everybody could vote a second time."""
    if ids[Ballot]:
        line["sealed_at"] = line["sealed_at"] or line["closes_at"]


def check_poll(poll: Poll, rows: Rows) -> Iterator[str]:
    if rows[Ballot] and not poll.sealed_at:
        yield _("A vote that comes with ballots has to be sealed.")


def check_ballot(ballot: Ballot, rows: Rows) -> Iterator[str]:
    if not rows[Poll]:
        yield _("The event has no vote.")
    for poll in rows[Poll].values():
        check_choices(poll, ballot.choices)


def once_closed(event: Event) -> Q:
    """Two archives of an open vote would show which ballot was cast in between."""
    closed = any(poll.has_closed for poll in Poll.objects.filter(event=event))
    return Q() if closed else Q(pk=None)


TABLES = [
    ArchiveTable(
        "poll",
        Poll,
        "mode method budget opens_at closes_at domains sealed_at moves",
        left_out={"secret": "It leads from a voter to their ballot.", "revision": "For caches."},
        check=check_poll,
        outgoing=seal,
    ),
    ArchiveTable("verdicts", Verdict, "kind reason created_at"),
    ArchiveTable(
        "ballots",
        Ballot,
        "choices verdict",
        left_out=dict.fromkeys(
            ["key", "mailbox", "family", "domain", "network", "browser", "fresh", "minute"],
            "It says something about the voter.",
        ),
        order="external_id",
        json_types={"choices": Choices},
        for_organizers=once_closed,
        check=check_ballot,
    ),
    ArchiveTable(
        "vote_outcomes",
        PublishedTally,
        "poll number published_at reason ballots voided standings",
        within="poll__event",
        json_types={"standings": list[list[str | int]]},
        check=lambda outcome, rows: check_standings(outcome),
    ),
    ArchiveTable(
        "vote_awards",
        Win,
        "outcome prize project prize_name title shared narrow",
        within="prize__event",
    ),
    ArchiveTable(
        "comments",
        Comment,
        "project author_name badge text created_at edited_at hidden",
        left_out={"author": "Accounts stay behind."},
    ),
]
