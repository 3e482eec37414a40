"""Which stored thing each row of a file stands for."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

Row = TypeVar("Row", bound=Hashable)
Stored = TypeVar("Stored")
# Ways to recognise something, surest first. An empty one does not apply.
Keys = Sequence[Hashable]


class Matches(NamedTuple, Generic[Row, Stored]):
    found: dict[Row, Stored]
    doubtful: set[Row]  # Each could be one of several, or several of them could be the one.


def pair_up(
    rows: Iterable[tuple[Row, Keys]], stored: Iterable[tuple[Stored, Keys]]
) -> Matches[Row, Stored]:
    """Key by key, pairs the rows and stored things that are left and alone in sharing it."""
    waiting, free = dict(rows), dict(enumerate(stored))
    found: dict[Row, Stored] = {}
    crowded: list[tuple[list[Row], list[int]]] = []
    for level in range(max(map(len, waiting.values()), default=0)):
        groups: dict[Hashable, tuple[list[Row], list[int]]] = defaultdict(lambda: ([], []))
        for row, keys in waiting.items():
            if keys[level]:
                groups[keys[level]][0].append(row)
        for place, (_thing, keys) in free.items():
            if keys[level] in groups:
                groups[keys[level]][1].append(place)
        for seekers, places in groups.values():
            if len(seekers) == len(places) == 1:
                found[seekers[0]] = free.pop(places[0])[0]
                del waiting[seekers[0]]
            else:
                crowded.append((seekers, places))
    open_groups = (seekers for seekers, places in crowded if any(p in free for p in places))
    return Matches(found, {row for seekers in open_groups for row in seekers if row in waiting})


def both(first: Hashable, second: Hashable) -> Hashable:
    return (first, second) if first and second else None


def by_position(position: int, stored: Sequence[Stored]) -> Stored | None:
    return stored[position - 1] if position <= len(stored) else None
