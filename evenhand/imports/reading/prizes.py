"""Splits cells of prizes at their commas, although a prize's name may hold commas too."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold

PRIZE_WORDS = re.compile(
    r"^\[|\b(best|most|top|prize|award|challenge|track|bounty|choice|overall)\b", re.IGNORECASE
)


def split_prizes(
    cells: Collection[str], known: Collection[str], warnings: list[str]
) -> dict[str, list[str]]:
    """Return each cell's prizes. Known names come first, and any guess gets a warning.

    A piece goes with the one before it if it never stands anywhere else, and either that one sounds
    like a prize while it does not, or the two are never apart and do not both sound like prizes.
    """
    names = {tuple(map(fold, _split(name))): name for name in known}
    parts = {cell: list(_join_known_names(_split(cell), names)) for cell in dict.fromkeys(cells)}
    times = Counter(piece for cell in cells for piece in parts[cell])
    pairs = Counter(pair for cell in cells for pair in pairwise(parts[cell]))
    certain, guessed, prizes = set(names.values()), set(), {}
    for cell, pieces in parts.items():
        joined = pieces[:1]
        for earlier, piece in pairwise(pieces):
            head, tail = (bool(PRIZE_WORDS.search(name)) for name in (joined[-1], piece))
            is_tail = pairs[earlier, piece] == times[piece] and certain.isdisjoint((earlier, piece))
            is_pair = times[earlier] == times[piece] > 1 and not (head and tail)
            if is_tail and (is_pair or (head and not tail)):
                joined[-1] += f", {piece}"
            else:
                joined.append(piece)
        prizes[cell] = list(dict.fromkeys(joined))
        guessed |= set(joined) - set(pieces)
        guessed |= {piece for piece in joined if piece.startswith(("and ", "or ", "& "))} - certain
    warning = _(
        "Commas part the prizes, but may also be within a prize's name. {name} is read as one "
        "prize. If that is wrong, add the prizes to the event first or name each with --prize."
    )
    warnings += [warning.format(name=quoted(name, limit=200)) for name in sorted(guessed)]
    return prizes


def _split(text: str) -> list[str]:
    return [" ".join(piece.split()) for piece in re.split("[,;\n]", text) if piece.strip()]


def _join_known_names(pieces: list[str], names: dict[tuple[str, ...], str]) -> Iterator[str]:
    folded, start = tuple(map(fold, pieces)), 0
    lengths = sorted({len(key) for key in names if key}, reverse=True)
    while start < len(pieces):
        run = next((key for n in lengths if (key := folded[start : start + n]) in names), None)
        yield names[run] if run else pieces[start]
        start += len(run) if run else 1
