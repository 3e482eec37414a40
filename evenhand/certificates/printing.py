"""The layout of a printed certificate: its QR code and its sizes of type."""

from math import ceil
from typing import Any, NamedTuple
from unicodedata import category, east_asian_width

from django.conf import settings
from django.urls import reverse

from evenhand.certificates.records import RecordData
from evenhand.core.qr import qr_svg


class TextBox(NamedTuple):
    """The room for one text, and its full size of type, in hundredths of the sheet's width."""

    size: float
    width: float
    height: float


# These and the percentages are the ones in sheet.css.
EVENT, NAME = TextBox(2.45, 62, 6.7), TextBox(6.2, 80, 11)
PRIZE, ACHIEVEMENT = TextBox(3.3, 80, 6), TextBox(2.05, 80, 7)
PERCENTAGES = (100, 85, 72, 61, 52, 44, 37, 31, 26)
LINE_HEIGHT = 1.35
WORDING = "for the project, as a member of"


def print_context(facts: RecordData) -> dict[str, Any]:
    code = facts["code"]
    return {
        "qr": qr_svg(settings.BASE_URL + reverse("certificate", args=[code])),
        "code": "-".join(code[at : at + 4] for at in range(0, len(code), 4)).upper(),
        "host": settings.BASE_URL.partition("://")[2],
        "fit": {
            "event": _type_percentage(facts["event"], EVENT),
            "name": _type_percentage(facts["name"], NAME),
            "prize": _type_percentage(facts.get("prize", ""), PRIZE),
            "deed": _type_percentage(
                facts.get("project", "") + WORDING + facts.get("team", ""), ACHIEVEMENT
            ),
        },
    }


def _type_percentage(text: str, box: TextBox) -> int:
    """Return the largest type, as a percentage, in which the text stays in its box."""
    ems = sum(map(_width, text))
    for percentage in PERCENTAGES:
        size = box.size * percentage / 100
        if ceil(ems * size / box.width) * size * LINE_HEIGHT <= box.height:
            break
    return percentage


def _width(character: str) -> float:
    """Estimate a character's width in ems. The fonts are the reader's own."""
    if east_asian_width(character) in ("W", "F") or character in "MWmw":
        return 1
    return {"Mn": 0, "Zs": 0.3, "Lu": 0.75}.get(category(character), 0.58)
