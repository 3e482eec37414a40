"""What a criterion's heading says: its name, scale and weight, and which end is best."""

import re
import unicodedata
from typing import NamedTuple

BOUND = r"-?[0-9]+(?:\.[0-9]+)?"
RANGE = re.compile(rf"(?<![\w.])({BOUND})\s*(?:-|–|—|\.\.|:|to)\s*({BOUND})(?![\w%])")
CEILING = re.compile(rf"(?:/|\bout of|\bmax\.?)\s*({BOUND})\b", re.IGNORECASE)
PERCENTAGE = re.compile(rf"({BOUND})\s*%")
# As the portal's own export describes a criterion.
EXPORTED = re.compile(
    r"(.{1,300}?) \((-?\d{1,9}(?:\.\d\d?)?)-(-?\d{1,9}(?:\.\d\d?)?), "
    r"weight (\d+(?:\.\d+)?(?:e[-+]\d+)?)"
    r"(?:, step (?P<step>\d{1,9}(?:\.\d\d?)?))?"
    r"(?P<turned>, lower is better)?(?P<points>, points)?\)"
)

HIGH, LOW, UNCLEAR = "high", "low", "unclear"
# A point of the scale with its meaning, as in "1 = exceptional" or "5 (poor)".
POINT = re.compile(r"(?<![\w.])(\d{1,3})\s*(=|(?:is|being|means)\b)?[\s:(–—-]*([^\W\d][^\d,;)]*)")
BAD = re.compile(r"\b(worst|poor|bad|weak|low|least|reject|unacceptable|unsatisf|terrible|not\b)")
GOOD = re.compile(
    r"\b(best|top|exceptional|outstanding|excellent|superb|great|good|strong|high|most|accept)"
)
SAID = re.compile(
    r"\b(?:(low|small|less|fewer)|high|larg|more)\w*( \w+){0,2}\W+(is )?(better|best)"
)
PLACING = re.compile(r"\b(rank(ing)?|place(ment)?|placing|position)\s*(\(.*)?$")
MAY_BE_BAD = re.compile(r"\b(penalt|deduct|errors|faults|mistakes|priority)")


class Heading(NamedTuple):
    """A criterion as a form words it: "Rate the project [Impact] (1-10, 30%)"."""

    name: str
    scale: tuple[float, float] | None
    weight: float | None
    best: str = ""  # HIGH, LOW or UNCLEAR, if it says anything of that.
    step: float | None = None
    points: bool = False  # Whether it is one of a sum.


def read_heading(heading: str) -> Heading:
    if (own := EXPORTED.fullmatch(heading)) and (scale := (float(own[2]), float(own[3])))[
        0
    ] < scale[1]:
        step = float(own["step"]) if own["step"] else None
        best = LOW if own["turned"] else HIGH
        return Heading(own[1], scale, float(own[4]), best, step, bool(own["points"]))
    text = unicodedata.normalize("NFKC", heading)
    bounds, ceiling, share = RANGE.search(text), CEILING.search(text), PERCENTAGE.search(text)
    low, high = sorted(map(float, bounds.groups() if bounds else (0, ceiling[1] if ceiling else 0)))
    best = best_end(text)
    if bracketed := re.search(r"\[([^\W\d][^\]]*)\]$", text):
        text = bracketed[1]
    text = re.sub(r"\([^()]*\)", lambda aside: "" if best_end(aside[0]) else aside[0], text)
    for annotation in filter(None, (bounds, ceiling, share)):
        text = text.replace(annotation[0], "")
    name = " ".join(re.sub(r"[(\[][\s,;]*[)\]]", "", text).split()).strip(" ,:-") or heading
    points = [float(point[1]) for point in POINT.finditer(heading) if point[2]]
    if low == high and points and min(points) <= 1:
        low, high = min(points), max(points)
    weight = float(share[1]) if share else None
    return Heading(name, (low, high) if low < high else None, weight, best)


def best_end(text: str) -> str:
    """Return which end of the scale a heading, or the labels of its points, make the best."""
    if said := SAID.search(text := text.lower().replace("_", " ")):
        return LOW if said[1] else HIGH
    points = POINT.findall(text)
    bad = [int(n) for n, _sign, words in points if BAD.search(words)]
    good = [int(n) for n, _sign, words in points if GOOD.search(words) and int(n) not in bad]
    is_stated = any(sign for _n, sign, _words in points)
    if good and bad:
        return LOW if min(good) < min(bad) else HIGH
    if (good and min(good) <= 1) or (bad and min(bad) > 2):
        return LOW if is_stated else UNCLEAR
    if good or bad:
        return HIGH
    return LOW if PLACING.search(text) else UNCLEAR if is_stated or MAY_BE_BAD.search(text) else ""
