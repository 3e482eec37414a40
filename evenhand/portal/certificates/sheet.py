"""What the printed certificate needs beside its record."""

from typing import Any
from unicodedata import category, east_asian_width

import segno
from django.conf import settings
from django.urls import reverse
from django.utils.safestring import mark_safe

from evenhand.portal.certificates.records import Facts


def sheet_context(facts: Facts) -> dict[str, Any]:
    code = facts["code"]
    url = settings.BASE_URL + reverse("certificate", args=[code])
    # Choosing the best of the eight masks takes several times as long, and any of them scans.
    qr = segno.make_qr(url, error="m", mask=2)
    others = "".join(facts.get(key, "") for key in ("event", "prize", "project", "team"))
    return {
        "qr": mark_safe(qr.svg_inline(omitsize=True, svgclass=None, lineclass=None)),
        "code": "-".join(code[at : at + 4] for at in range(0, len(code), 4)).upper(),
        "host": settings.BASE_URL.partition("://")[2],
        "name_length": _length(facts["name"], 24, 64),
        "text_length": _length(others, 130, 300),
    }


def _length(text: str, long: int, longest: int) -> str:
    """Longer text is set smaller, so that it stays on one page. A Chinese character counts as two
    letters, and a mark above or below one as none."""
    width = sum(2 if east_asian_width(c) in "WF" else category(c) != "Mn" for c in text)
    return "longest" if width > longest else "long" if width > long else "short"
