"""Reads a number as people type it, with a point or a comma, and its thousands set apart or not."""

import re
from collections.abc import Iterable
from decimal import Decimal

# Spaces of every width, and the Swiss apostrophe.
SPACERS = r"\s'’"
SPELLINGS = {
    mark: re.compile(
        rf"(?P<sign>[-+]?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other}{SPACERS}])[0-9]{{3}}"
        rf"((?P=gap)[0-9]{{3}})*)([{mark}](?P<fraction>[0-9]*))?"
    )
    for mark, other in (".,", ",.")
}


def readings(text: str, *, thousands: str = "") -> list[Decimal]:
    """Return what the text can mean, the smaller first: "3.500" is 3.5 or 3500.

    `thousands` is the separator that its writer is used to reading. It settles that doubt only
    in favour of thousands, as people bring "3.500" for 3500 to a page in any language.
    """
    found = {
        mark: Decimal(f"{m['sign']}0{re.sub('[^0-9]', '', m['whole'])}.{m['fraction'] or 0}")
        for mark, spelling in SPELLINGS.items()
        if (m := spelling.fullmatch(text.replace("−", "-")))
    }
    values = sorted(set(found.values()), key=Decimal.copy_abs)
    if len(values) > 1 and thousands and thousands in text:
        return values[1:]
    # Where commas set thousands apart, "40,00" is more likely a slip than 40.
    return [] if thousands == "," and "." not in found else values


def thousands_in(texts: Iterable[str]) -> str:
    """Return the point or comma that plainly sets thousands apart among them, as in "4,500.5"."""
    plain = (text for text in set(texts) if len(readings(text)) == 1)
    found = (spelling.fullmatch(text) for text in plain for spelling in SPELLINGS.values())
    gaps = {match["gap"] for match in found if match} & set(SPELLINGS)
    return gaps.pop() if len(gaps) == 1 else ""


def spelled(number: Decimal) -> str:
    """Return a number's one spelling, which has one reading: 3.125 is "3.1250"."""
    text = f"{Decimal(number):zf}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return f"{text}0" if len(readings(text)) > 1 else text
