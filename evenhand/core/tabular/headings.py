"""Comparison of column headings by their words, whatever their case and joints."""

import re
from collections.abc import Iterable
from functools import lru_cache

from evenhand.core.text import fold

JUDGE = (
    "(judge|reviewer|referee|juror|rater|evaluator|assessor|examiner|adjudicator|grader|scorer"
    "|panell?ist|annotator)s?"
)
PROJECT = (
    "(project|submission|entry|application|proposal|paper|poster|presentation|talk|hack|item)s?"
)
ENTRANT = "(team|applicant|candidate|contestant|competitor|entrant|startup)s?"
KEY = "(id|number|num|no|nr|code|reference|ref)"
# "idpaper" and "JUDGENAME" show no joint, so a word that is made of these alone is taken apart.
STEM = re.compile(
    f"{JUDGE}|{PROJECT}|{ENTRANT}|{KEY}|name|title|email|first|last|table|score|rating|total"
    "|overall|review|count|criterion|track|winner|loser|confidence"
)


@lru_cache(maxsize=4096)
def heading_words(heading: str) -> str:
    """Return a heading's words: `judgeName`, `judgename` and `Judge_name:` give "judge name"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\([^()]*\)", " ", heading))
    words = re.findall(r"\d+|[^\W\d_]+", fold(spaced.replace("#", " number ")))
    stems = ([stem[0] for stem in STEM.finditer(word)] for word in words)
    return " ".join(
        " ".join(s) if "".join(s) == w else w for w, s in zip(words, stems, strict=True)
    )


def compact_headings(headings: Iterable[str]) -> set[str]:
    """Return the headings without spaces or case: `LastActivity` gives "lastactivity"."""
    return {heading_words(heading).replace(" ", "") for heading in headings}


def heading_matches(heading: str, pattern: str) -> bool:
    return re.fullmatch(pattern, heading_words(heading)) is not None


def having(words: str) -> str:
    """Return a pattern for a heading that has one of these words anywhere."""
    return rf".*\b({words})\b.*"
