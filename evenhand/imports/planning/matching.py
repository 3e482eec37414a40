"""Matching of a file's rows to stored objects."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Row = TypeVar("Row", bound=Hashable)
Stored = TypeVar("Stored")
# Ways to recognise something, surest first. An empty one does not apply.
Keys = Sequence[Hashable]


def match_rows(
    rows: Iterable[tuple[Row, Keys]], stored: Iterable[tuple[Stored, Keys]]
) -> tuple[dict[Row, Stored], set[Row]]:
    """Pair each row with the stored object that alone shares a key with it, surest key first.

    Return the pairs, and the rows that are left because they are ambiguous.
    """
    waiting, free = dict(rows), dict(enumerate(stored))
    found: dict[Row, Stored] = {}
    ambiguous: list[tuple[list[Row], list[int]]] = []
    for level in range(max(map(len, waiting.values()), default=0)):
        groups: dict[Hashable, tuple[list[Row], list[int]]] = defaultdict(lambda: ([], []))
        for row, keys in waiting.items():
            if keys[level]:
                groups[keys[level]][0].append(row)
        for place, (_object, keys) in free.items():
            if keys[level] in groups:
                groups[keys[level]][1].append(place)
        for sharers, places in groups.values():
            if len(sharers) == len(places) == 1:
                found[sharers[0]] = free.pop(places[0])[0]
                del waiting[sharers[0]]
            else:
                ambiguous.append((sharers, places))
    open_groups = (sharers for sharers, places in ambiguous if any(p in free for p in places))
    return found, {row for sharers in open_groups for row in sharers if row in waiting}


def compound_key(*parts: Hashable) -> Hashable:
    return parts if all(parts) else None


def by_position(position: int, stored: Sequence[Stored]) -> Stored | None:
    return stored[position - 1] if position <= len(stored) else None
