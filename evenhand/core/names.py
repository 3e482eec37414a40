"""Normalizes people's names, to tell which may be the same person's."""

import re
import unicodedata

from evenhand.core.text import fold

TITLE = re.compile(
    r"(dr|dra|doctor|prof|professor|mr|mrs|ms|mx|miss|sir|dame|rev|hon|eng|ing|dipl|herr|frau)"
)
SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|phd|dphil|md|msc|bsc|mba|esq)")
ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”')


def name_keys(name: str) -> set[str]:
    """Return keys, one of which two ways of writing a full name have in common.

    Titles, degrees, initials, middle names, nicknames and the order of words make no difference.
    A single word is too common to go by, and has no key.
    """
    first, _comma, rest = ASIDE.sub(" ", fold(name)).partition(",")
    before, after = _words(first), _words(rest)
    # "Weir, Tomas" is turned round, but "Tomas Weir, Acme Labs" may name an employer.
    readings = [after + before, before] if len(after) > 1 else [after + before]
    return {key for words in readings for key in _keys(words)}


def _words(text: str) -> list[str]:
    words = re.sub(
        r"[-‐–.,/]", " ", re.sub(r"['’]|(?<=\bph)\.|(?<=\bm)\.(?=d\b)", "", text)
    ).split()
    while words and TITLE.fullmatch(words[0]):
        del words[0]
    return [word for word in words if not SUFFIX.fullmatch(word)]


def _keys(words: list[str]) -> list[str]:
    joined = "".join(words)
    if len(joined) > 1 and all(unicodedata.east_asian_width(word[0]) == "W" for word in words):
        return [joined]  # Chinese, Japanese and Korean names are written with or without a space.
    spelt = [word for word in words if len(word) > 1]
    words = spelt if len(spelt) > 1 else words
    if len(words) < 2:
        return []
    return [" ".join(sorted(each)) for each in (words, [words[0], words[-1]])]
