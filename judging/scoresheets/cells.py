"""Parsing of what people type where a mark belongs."""

import re
import unicodedata
from collections.abc import Collection
from enum import Enum, auto

LARGEST_MARK = 1e9
NUMBER = r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?"
# Forms label the points of a scale: "5 - Outstanding". A second number ("3-4") is no label.
MARK = re.compile(rf"({NUMBER})\s*(?:%|stars?|points?|pts|[-–—:=(]\s*[^\W\d]\D*)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
NO_MARK = re.compile(
    r"[-–—]*|n/?a|n\.a\.|nan|none|null|coi|conflict( of interest)?"
    r"|abstain(ed)?|recused?|absent|skip(ped)?"
)


class NotAMark(Enum):
    ABSENT = auto()
    UNREADABLE = auto()
    AMBIGUOUS = auto()


def read_marks(texts: Collection[str]) -> dict[str, float | NotAMark]:
    """Return the meaning of each text. A "4,5" among them settles a "3,833"."""
    plain = {text: unicodedata.normalize("NFKC", text).lower().replace("−", "-") for text in texts}
    numbers = {text: match[1] for text in plain if (match := MARK.fullmatch(plain[text]))}
    decimal_comma = any("," in n and not MAYBE_THOUSANDS.fullmatch(n) for n in numbers.values())

    def meaning(text: str) -> float | NotAMark:
        if text not in numbers:
            return NotAMark.ABSENT if NO_MARK.fullmatch(plain[text]) else NotAMark.UNREADABLE
        if not decimal_comma and MAYBE_THOUSANDS.fullmatch(numbers[text]):
            return NotAMark.AMBIGUOUS
        value = float(numbers[text].replace(",", "."))
        return value if abs(value) <= LARGEST_MARK else NotAMark.UNREADABLE

    return {text: meaning(text) for text in plain}


def mostly_marks(texts: Collection[str]) -> bool:
    """Return whether numbers are at least half of what was entered."""
    meanings = read_marks(set(texts))
    entered = [meanings[text] for text in texts if meanings[text] is not NotAMark.ABSENT]
    return bool(entered) and entered.count(NotAMark.UNREADABLE) * 2 <= len(entered)
