"""What the printed certificate needs beside its record."""

from math import ceil
from typing import Any, NamedTuple
from unicodedata import category, east_asian_width

from django.conf import settings
from django.urls import reverse

from evenhand.certificates.records import Facts
from evenhand.core.qr import qr_svg


class Box(NamedTuple):
    """The room for one text, and its full size of type, in hundredths of the sheet's width."""

    size: float
    width: float
    height: float


# These and the percentages are the ones in sheet.css.
EVENT, NAME = Box(2.45, 62, 6.7), Box(6.2, 80, 11)
PRIZE, DEED = Box(3.3, 80, 6), Box(2.05, 80, 7)
PERCENTAGES = (100, 85, 72, 61, 52, 44, 37, 31, 26)
LINE_HEIGHT = 1.35
WORDING = "for the project, as a member of"


def sheet_context(facts: Facts) -> dict[str, Any]:
    code = facts["code"]
    return {
        "qr": qr_svg(settings.BASE_URL + reverse("certificate", args=[code])),
        "code": "-".join(code[at : at + 4] for at in range(0, len(code), 4)).upper(),
        "host": settings.BASE_URL.partition("://")[2],
        "fit": {
            "event": _fit(facts["event"], EVENT),
            "name": _fit(facts["name"], NAME),
            "prize": _fit(facts.get("prize", ""), PRIZE),
            "deed": _fit(facts.get("project", "") + WORDING + facts.get("team", ""), DEED),
        },
    }


def _fit(text: str, box: Box) -> int:
    """The largest type in which the text stays in its box, so that the sheet stays one page."""
    ems = sum(map(_width, text))
    for percentage in PERCENTAGES:
        size = box.size * percentage / 100
        if ceil(ems * size / box.width) * size * LINE_HEIGHT <= box.height:
            break
    return percentage


def _width(character: str) -> float:
    """Roughly, in ems: the fonts are the reader's own."""
    if east_asian_width(character) in ("W", "F") or character in "MWmw":
        return 1
    return {"Mn": 0, "Zs": 0.3, "Lu": 0.75}.get(category(character), 0.58)
