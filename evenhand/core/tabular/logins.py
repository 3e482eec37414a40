"""Removal of the working logins that exports hold, before anything else sees the table."""

import re

from django.utils.crypto import salted_hmac

from evenhand.core.tabular.headings import compact_headings, heading_matches
from evenhand.core.tabular.reader import TableRow
from evenhand.core.tabular.table import ROWS_SEARCHED_FOR_HEADINGS

LOGIN = r"(\w+ )?(secret|password|passcode|token)|(login|access|invitation|magic) (code|link|url)"
# Beside one of these, Code is how a judge signs in to Jury.
JURY_HEADINGS = {"ranked", "readwelcome"}
PERSON = re.compile("^(.{0,12}(name|email(address)?)|judge)$")
DISCARDED = "discarded:"
SALT = "judging.sheets.logins"  # Stored stand-ins were made with it.


def without_logins(rows: list[TableRow]) -> list[TableRow]:
    """Replace each login with a stand-in. Equal ones stay equal, as Jury's files join by them."""
    for start, header in enumerate(rows[:ROWS_SEARCHED_FOR_HEADINGS]):
        present = compact_headings(header.cells)
        if not any(PERSON.search(heading) for heading in present):
            continue
        pattern = f"{LOGIN}|code" if present & JURY_HEADINGS else LOGIN
        if columns := {
            c for c, heading in enumerate(header.cells) if heading_matches(heading, pattern)
        }:
            below = (
                row if row.cells == header.cells else _replace_logins(columns, row)
                for row in rows[start + 1 :]
            )
            return [*rows[: start + 1], *below]
    return rows


def _replace_logins(columns: set[int], row: TableRow) -> TableRow:
    return TableRow(
        row.number, [_stand_in(x) if c in columns else x for c, x in enumerate(row.cells)]
    )


def _stand_in(login: str) -> str:
    # A spreadsheet drops the zeros from the front of a code.
    digest = salted_hmac(SALT, login.lstrip("0"), algorithm="sha256").hexdigest()
    return login and DISCARDED + digest[:12]
