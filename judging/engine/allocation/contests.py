"""Prizes, and the ranking on which they are decided."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from .rules import Key, require_at_least


@dataclass(frozen=True)
class Contest:
    """One prize. Its places are equal: what counts is being among them."""

    key: Key
    places: int
    entrants: Collection[Key] | None = None  # None for every project

    def __post_init__(self) -> None:
        require_at_least(1, places=self.places)

    def among(self, projects: Iterable[Key]) -> list[Key]:
        """Return those of the projects that take part, in the order given."""
        if self.entrants is None:
            return list(projects)
        entrants = set(self.entrants)
        return [project for project in projects if project in entrants]


def require_distinct(contests: Sequence[Contest]) -> None:
    for key, count in Counter(contest.key for contest in contests).items():
        if count > 1:
            raise ValueError(f"prize {key!r} appears {count} times")
