"""The community vote's tables. Ballots leave without anything that leads to a voter."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.archives.table import ArchiveTable, Ids, Rows
from events.models import Event
from voting.counting import check_choices, check_standings
from voting.models import Ballot, Choices, Comment, Poll, PublishedTally, Verdict, Win
from voting.models.ballots import UNCHECKED
from voting.selectors.review import flags_to_archive


def seal_poll(line: dict[str, Any], ids: Ids) -> None:
    """Export a vote that has ballots as sealed, or everybody could vote a second time."""
    if ids[Ballot]:
        line["sealed_at"] = line["sealed_at"] or line["closes_at"]


def close_sealed_poll(poll: Poll, rows: Rows) -> None:
    """Give a vote that was exported while open the time at which it really ends."""
    now = timezone.now()
    if poll.sealed_at and poll.closes_at > now:
        poll.closes_at = poll.sealed_at = now
        poll.opens_at = poll.opens_at if poll.opens_at and poll.opens_at < now else None
        poll.moves += 1


def check_poll(poll: Poll, rows: Rows) -> Iterator[str]:
    if rows[Ballot] and not poll.sealed_at:
        yield _("A vote that comes with ballots has to be sealed.")


def check_ballot(ballot: Ballot, rows: Rows) -> Iterator[str]:
    if not rows[Poll]:
        yield _("The event has no vote.")
    for poll in rows[Poll].values():
        check_choices(poll, ballot.choices)


def ballots_if_closed(event: Event) -> Q:
    """Filter out an open vote's ballots: two archives would show which was cast in between."""
    closed = any(poll.has_closed for poll in Poll.objects.filter(event=event))
    return Q() if closed else Q(pk=None)


TABLES = [
    ArchiveTable(
        "poll",
        Poll,
        """mode method budget opens_at closes_at closed_by_hand_at domains sealed_at moves
        share_narrow""",
        left_out={"secret": "It leads from a voter to their ballot.", "revision": "For caches."},
        check=check_poll,
        on_export=seal_poll,
        on_restore=close_sealed_poll,
    ),
    ArchiveTable("verdicts", Verdict, "kind reason created_at"),
    ArchiveTable(
        "ballots",
        Ballot,
        "choices verdict flag",
        left_out=dict.fromkeys(
            [
                *("key", "mailbox", "family", "domain", "network", "browser", "fresh", "minute"),
                *("held_choices", "held_minute"),
            ],
            "It says something about the voter.",
        ),
        order="external_id",
        derived={"flag": flags_to_archive},
        if_missing={"flag": lambda line: UNCHECKED},
        json_types={"choices": Choices},
        for_organizers=ballots_if_closed,
        check=check_ballot,
    ),
    ArchiveTable(
        "vote_outcomes",
        PublishedTally,
        "poll number published_at reason ballots voided standings",
        json_types={"standings": list[list[str | int]]},
        check=lambda outcome, rows: check_standings(outcome),
    ),
    ArchiveTable("vote_awards", Win, "outcome prize project prize_name title shared narrow"),
    ArchiveTable(
        "comments",
        Comment,
        "project author_name badge text created_at edited_at hidden",
        left_out={"author": "Accounts stay behind."},
    ),
]
