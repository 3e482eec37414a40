"""Comparison of column headings by their words, whatever their case and punctuation."""

import re
from collections.abc import Iterable

from evenhand.core.text import fold


def heading_words(heading: str) -> str:
    """Return a heading's words: `judgeName` and `Judge_name:` both give "judge name"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*?\)", "", heading))
    return " ".join(re.findall(r"[^\W_]+", fold(spaced.replace("#", " number "))))


def compact_headings(headings: Iterable[str]) -> set[str]:
    """Return the headings without spaces or case: `LastActivity` gives "lastactivity"."""
    return {heading_words(heading).replace(" ", "") for heading in headings}


def heading_matches(heading: str, pattern: str) -> bool:
    return re.fullmatch(pattern, heading_words(heading)) is not None
