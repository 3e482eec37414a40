"""Which entries are certainly the same one, sent in twice."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from evenhand.core.text import fold

UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Candidate:
    id: str
    team: str | None
    title: str
    submitted_at: datetime | None


def find_duplicates(entries: Iterable[Candidate]) -> dict[str, str]:
    """Map each later copy to the earliest, in order of submission.

    Only one team using one title twice is certain enough to act on without asking.
    """
    earliest: dict[tuple[str, str], str] = {}
    copies = {}
    for entry in sorted(entries, key=lambda entry: (entry.submitted_at or UNDATED, entry.id)):
        if entry.team:
            first = earliest.setdefault((entry.team, fold(entry.title)), entry.id)
            if first != entry.id:
                copies[entry.id] = first
    return copies
