import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from django.utils.translation import gettext as _

STRAIGHT = str.maketrans(dict.fromkeys("‘’ʼ´", "'"))
# Normalising sorts the accents on a letter, in time that grows with the square of their number.
MAX_ACCENTS = 64
# Any accent is such a symbol. The last two are letters until they are normalised.
SYMBOL = r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f])"
MANY_SYMBOLS = re.compile(f"(?<!{SYMBOL}){SYMBOL}{{{MAX_ACCENTS + 1},}}+")


def fold(text: str) -> str:
    """Return the text without differences of case, accents, apostrophes or spacing."""
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", unpiled(text).translate(STRAIGHT)).casefold()
    return " ".join("".join(c for c in decomposed if not unicodedata.combining(c)).split())


def unpiled(text: str) -> str:
    """Return the text with at most `MAX_ACCENTS` accents on each letter."""

    def shortened(symbols: re.Match[str]) -> str:
        runs = groupby(symbols[0], _is_accent)
        return "".join("".join(run)[: MAX_ACCENTS if accents else None] for accents, run in runs)

    return text if text.isascii() else MANY_SYMBOLS.sub(shortened, text)


def _is_accent(character: str) -> bool:
    return bool(unicodedata.combining(unicodedata.normalize("NFKD", character)[0]))


def name_some(things: Iterable[object], limit: int = 12) -> str:
    """Return the first few names with commas between, and how many more there are."""
    names = [str(thing) for thing in things]
    shown = ", ".join(names[:limit])
    if len(names) <= limit:
        return shown
    return _("{shown} and {count} more").format(shown=shown, count=len(names) - limit)


def lines_of(text: str) -> list[str]:
    """Return each line that is not blank once, without the space around it."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))
