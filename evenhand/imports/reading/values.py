"""Single cells, held to the limits that the portal's own forms have."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import slugify
from django.utils.translation import gettext as _

from evenhand.core.hashing import sha256
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from judging.scoresheets.cells import SPREADSHEET_ERROR
from judging.scoresheets.dogfood import MAX_NAME
from judging.scoresheets.fields import Cells

MAX_EMAIL = 254
# As a mail program writes it: Ada Penhallow <ada@example.org>
NAMED_ADDRESS = re.compile(r"(.*?)[<(]\s*([^\s<(]+@[^\s>)]+)\s*[>)]")


class Faulty(Exception):
    """A row that cannot be imported as it is."""


@contextmanager
def checking(row: int, findings: Findings) -> Iterator[None]:
    try:
        yield
    except Faulty as fault:
        findings.invalid(_("Row {row}: {fault}").format(row=row, fault=fault))


def short_text(text: str, limit: int = MAX_NAME) -> str:
    line = " ".join(text.split())
    if len(line) > limit:
        raise Faulty(_("{text} is over {limit} characters.").format(text=quoted(line), limit=limit))
    if SPREADSHEET_ERROR.fullmatch(line):
        raise Faulty(_("a spreadsheet has put {text} in place of a name.").format(text=line))
    return line


def plain_name(name: str) -> str:
    """Equal for the ways in which people type one team's or track's name."""
    return fold(name).removesuffix(".")


def full_name(cells: Cells) -> str:
    parts = (cells.get(part, "") for part in ("first_name", "last_name"))
    return short_text(cells.get("name") or " ".join(parts))


def address(text: str) -> str:
    if named := NAMED_ADDRESS.fullmatch(text[: 2 * MAX_EMAIL]):
        text = named[2]
    if not (email := text.lower().removeprefix("mailto:")):
        return ""
    try:
        validate_email(email)
    except ValidationError:
        raise Faulty(_("{text} is not an email address.").format(text=quoted(text))) from None
    return short_text(email, MAX_EMAIL)


def identifier(text: str) -> str:
    """The file's own id if a link can hold it, and else one that always follows from it."""
    if re.fullmatch(r"[\w-]{0,64}", text, re.ASCII):
        return text
    return f"{slugify(text)[:40]}-{sha256(text)[:10]}".lstrip("-")
