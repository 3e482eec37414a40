"""Detection of projects that were certainly submitted twice."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from evenhand.core.text import fold

UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class DuplicateCandidate:
    id: str
    team: str | None
    title: str
    submitted_at: datetime | None


def find_duplicates(projects: Iterable[DuplicateCandidate]) -> dict[str, str]:
    """Map each later copy to the earliest, in order of submission.

    Only one team using one title twice is certain enough to act on without asking.
    """
    earliest: dict[tuple[str, str], str] = {}
    copies = {}
    for project in sorted(
        projects, key=lambda project: (project.submitted_at or UNDATED, project.id)
    ):
        if project.team:
            first = earliest.setdefault((project.team, fold(project.title)), project.id)
            if first != project.id:
                copies[project.id] = first
    return copies
