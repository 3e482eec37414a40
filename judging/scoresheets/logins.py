"""Exports hold working logins. They are taken out before anything else sees the table."""

import re

from django.utils.crypto import salted_hmac

from evenhand.core.tabular.reader import Row
from judging.scoresheets.columns import ROWS_SEARCHED_FOR_HEADINGS
from judging.scoresheets.headings import says, squeezed

LOGIN = r"(\w+ )?(secret|password|passcode|token)|(login|access|invitation|magic) (code|link|url)"
# Beside one of these, Code is how a judge signs in to Jury.
JURY_HEADINGS = {"ranked", "readwelcome"}
PERSON = re.compile("^(.{0,12}(name|email(address)?)|judge)$")
DISCARDED = "discarded:"
SALT = "judging.sheets.logins"  # Stored stand-ins were made with it.


def without_logins(rows: list[Row]) -> list[Row]:
    """Each login gives way to a stand-in. Equal ones stay equal, as Jury's files join by them."""
    for start, header in enumerate(rows[:ROWS_SEARCHED_FOR_HEADINGS]):
        present = squeezed(header.cells)
        if not any(PERSON.search(heading) for heading in present):
            continue
        pattern = f"{LOGIN}|code" if present & JURY_HEADINGS else LOGIN
        if columns := {c for c, heading in enumerate(header.cells) if says(heading, pattern)}:
            below = (
                row if row.cells == header.cells else _discarding(columns, row)
                for row in rows[start + 1 :]
            )
            return [*rows[: start + 1], *below]
    return rows


def _discarding(columns: set[int], row: Row) -> Row:
    return Row(row.number, [_stand_in(x) if c in columns else x for c, x in enumerate(row.cells)])


def _stand_in(login: str) -> str:
    # A spreadsheet drops the zeros from the front of a code.
    digest = salted_hmac(SALT, login.lstrip("0"), algorithm="sha256").hexdigest()
    return login and DISCARDED + digest[:12]
