import unicodedata
from collections.abc import Iterable

from django.utils.translation import gettext as _

STRAIGHT = str.maketrans(dict.fromkeys("‘’ʼ´", "'"))


def fold(text: str) -> str:
    """Return the text without differences of case, accents, apostrophes or spacing."""
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", text.translate(STRAIGHT)).casefold()
    return " ".join("".join(c for c in decomposed if not unicodedata.combining(c)).split())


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
