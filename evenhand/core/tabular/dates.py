"""Parsing of a column of dates and times, however a program or a spreadsheet spelt them."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.core.times import YEARS

NUMERIC_DATE = re.compile(
    r"(\d{1,4})([./-])(\d{1,2})\2(\d{1,4}),?"
    r"(?:\s+(\d{1,2})[:.](\d\d)(?:[:.](\d\d)([.,]\d+)?)?\s*([ap]m)?"
    r"(?:\s*(?:GMT|UTC)(?:([-+])(\d{1,2})(?::?(\d\d))?)?()|\s+([A-Z]{3,4}))?)?",
    re.IGNORECASE,
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
DAY, MONTH = r"(?P<day>\d{1,2})", rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
NAMED_MONTHS = [
    re.compile(rf"{first}[ -]{second},?[ -](?P<year>\d{{4}}|\d\d)\b", re.IGNORECASE)
    for first, second in [(DAY, MONTH), (MONTH, DAY)]
]
US_ZONES = ["PST", "PDT", "MST", "MDT", "CST", "CDT", "EST", "EDT"]
# A cell that has lost its date format shows the days since the end of 1899.
SERIAL = re.compile(r"[3-7]\d{4}(?:[.,]\d+)?")


def parse_dates(
    texts: Collection[str], zone: tzinfo, warnings: list[str], *, month_first: bool = False
) -> dict[str, datetime]:
    """Return the datetime of each readable text. One 25/03 among them settles every 03/04.

    `month_first` is for a program that is known to write 03/04 for the fourth of March.
    """
    dates = [m for text in texts if (m := NUMERIC_DATE.fullmatch(text)) and len(m[1]) < 3]
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        month_first = False
    elif any(int(date[3]) > 12 for date in dates):
        month_first = True
    elif not month_first and (unclear := [m[0] for m in dates if int(m[1]) != int(m[3])]):
        warning = _("{text} could be day or month first, so no time is kept. Write 2026-03-25.")
        warnings.append(warning.format(text=quoted(min(unclear))))
        return {}
    by_text = {}
    for text in texts:
        with suppress(ValueError):
            if (parsed := _parse_date(text, zone, month_first=month_first)).year in YEARS:
                by_text[text] = parsed
    if unread := [text for text in texts if text and text not in by_text]:
        warning = _(
            "Times such as {text} cannot be read, and are not kept. Write 2026-03-25 14:30."
        )
        warnings.append(warning.format(text=quoted(min(unread))))
    return by_text


def _parse_date(text: str, zone: tzinfo, *, month_first: bool) -> datetime:
    if SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return datetime(1899, 12, 30, tzinfo=zone) + timedelta(seconds=seconds)
    if named := next(filter(None, (pattern.match(text) for pattern in NAMED_MONTHS)), None):
        month = MONTHS.index(named["month"].lower()) + 1
        text, month_first = f"{month}/{named['day']}/{named['year']}{text[named.end() :]}", True
    if not (written := NUMERIC_DATE.fullmatch(text)):
        parsed = datetime.fromisoformat(text)
        return parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)
    first, second, third, hour, minute, seconds = (
        int(part or 0) for part in written.group(1, 3, 4, 5, 6, 7)
    )
    if len(written[1]) > 2:
        year, month, day = first, second, third
    else:
        year = third + 2000 * (third < 100)
        month, day = (first, second) if month_first else (second, first)
    if half := written[9]:
        hour = hour % 12 + 12 * (half.lower() == "pm")
    if written[13] is not None:  # Google Forms ends a time with GMT+5:30, or with EDT.
        offset = timedelta(hours=int(written[11] or 0), minutes=int(written[12] or 0))
        zone = timezone(-offset if written[10] == "-" else offset)
    elif (name := written[14]) and name != datetime(year, month, day, hour, tzinfo=zone).tzname():
        zone = timezone(timedelta(hours=US_ZONES.index(name) // 2 - 8 + (name[1] == "D")))
    fraction = timedelta(seconds=float((written[8] or "0").replace(",", ".")))
    return datetime(year, month, day, hour, minute, seconds, tzinfo=zone) + fraction
