"""Patterns for a score sheet's headings, and the parsing of a criterion's heading."""

import re
import unicodedata
from typing import NamedTuple

JUDGE = "(judge|reviewer|juror|rater|evaluator|assessor|grader|scorer|panell?ist|annotator)s?"
PROJECT = "(project|submission|entry|application|proposal|paper|poster|hack|item)s?"
ENTRANT = "(team|applicant|candidate|contestant|startup)s?"
KEY = "(id|no|nr|num|number|code|ref|reference)"
JUDGE_NAME = f"{JUDGE}( s)? name|name of( the)? {JUDGE}|(what is )?your( full)? name"
PROJECT_NAME = f"{PROJECT}( name| title)?|(name|title) of( the)? {PROJECT}|title"

# For each role, the headings that fill it, surest first. People misspell a name more often than
# an address or a number, so those identify, and the name is only shown.
HEADINGS = {
    "judge": [
        f"{JUDGE} {KEY}",
        f"{JUDGE}( s)? e ?mail( address)?",
        JUDGE,
        "(your )?e ?mail( address)?|user ?name",
        JUDGE_NAME,
    ],
    "project": [
        f"{PROJECT} {KEY}|ref|reference",
        f"(table|booth)( {KEY})?",
        f"{ENTRANT} {KEY}",
        PROJECT_NAME,
        f"{ENTRANT}( name)?",
        rf"(which|what|select|choose) (\w+ ){{0,2}}({PROJECT}|{ENTRANT}|table)\b.*",
    ],
    "title": [f"{PROJECT} (name|title)|title", PROJECT_NAME, f"{ENTRANT} name"],
    "track": ["track( name)?", "category"],
    "criterion": ["(criterion|criteria)( name)?", "question|dimension|aspect|category"],
}
SCORE = "(score|mark|rating|grade|point|value)s?"
SUMMARY = (
    r"((grand|weighted|final|overall|judge( s)?|project|team|row|column) )?"
    r"((sub)?total|sum|average|avg|mean|median)( (score|point|mark)s?| per \w+| of \w+( \w+)?)?"
    r"|(final|weighted|normali[sz]ed) score"
)
NEVER_MARKS = (
    rf"(.* )?{KEY}|id .*|(.* )?(timestamp|time|date|year|comments?|notes?|feedback|phone)"
    rf"|rank(ing)?|place|position|weight|table|booth|room|round|group|row|index|unnamed \d+"
    rf"|(team )?size|count|(number of )?(reviews|judges)|std ?dev|sd|(min|max) {SCORE}|"
)

BOUND = r"-?[0-9]+(?:\.[0-9]+)?"
RANGE = re.compile(rf"(?<![\w.])({BOUND})\s*(?:-|–|—|\.\.|:|to)\s*({BOUND})(?![\w%])")
CEILING = re.compile(rf"(?:/|\bout of|\bmax\.?)\s*({BOUND})\b", re.IGNORECASE)
PERCENTAGE = re.compile(rf"({BOUND})\s*%")


class Heading(NamedTuple):
    """A criterion as a form words it: "Rate the project [Impact] (1-10, 30%)"."""

    name: str
    scale: tuple[float, float] | None
    weight: float | None


def read_heading(heading: str) -> Heading:
    text = unicodedata.normalize("NFKC", heading)
    bounds, ceiling, share = RANGE.search(text), CEILING.search(text), PERCENTAGE.search(text)
    low, high = map(float, bounds.groups() if bounds else (0, ceiling[1] if ceiling else 0))
    if bracketed := re.search(r"\[([^\W\d][^\]]*)\]$", text):
        text = bracketed[1]
    for annotation in filter(None, (bounds, ceiling, share)):
        text = text.replace(annotation[0], "")
    name = " ".join(re.sub(r"[(\[][\s,;]*[)\]]", "", text).split()).strip(" ,:-") or heading
    return Heading(name, (low, high) if low < high else None, float(share[1]) if share else None)
