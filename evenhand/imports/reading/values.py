"""Cleans single cells, within the limits of the models that store them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import slugify
from django.utils.translation import gettext as _

from evenhand.core.hashing import sha256
from evenhand.core.models import max_length
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.mapping import Cells
from evenhand.core.tabular.reader import SPREADSHEET_ERROR, quoted
from evenhand.core.text import fold
from events.models import Person
from judging.scoresheets.dogfood import MAX_NAME

MAX_EMAIL, MAX_ID = max_length(Person, "email"), max_length(Person, "external_id")
# As a mail program writes it: Ada Penhallow <ada@example.org>
NAMED_ADDRESS = re.compile(r"(.*?)[<(]\s*([^\s<(]+@[^\s>)]+)\s*[>)]")


class InvalidRow(Exception):
    """A row that cannot be imported as it is."""


@contextmanager
def catch_invalid_row(row: int, findings: Findings) -> Iterator[None]:
    try:
        yield
    except InvalidRow as fault:
        findings.invalid(_("Row {row}: {fault}").format(row=row, fault=fault))


def clean_line(text: str, limit: int = MAX_NAME) -> str:
    line = " ".join(text.split())
    if len(line) > limit:
        raise InvalidRow(
            _("{text} is over {limit} characters.").format(text=quoted(line), limit=limit)
        )
    if SPREADSHEET_ERROR.fullmatch(line):
        raise InvalidRow(_("a spreadsheet has put {text} in place of a name.").format(text=line))
    return line


def name_key(name: str) -> str:
    """Return a key that is equal for the ways in which people type one name."""
    return fold(name).removesuffix(".")


def full_name(cells: Cells) -> str:
    parts = (cells.get(part, "") for part in ("first_name", "last_name"))
    return clean_line(cells.get("name") or " ".join(parts))


def clean_email(text: str) -> str:
    if named := NAMED_ADDRESS.fullmatch(text[: 2 * MAX_EMAIL]):
        text = named[2]
    if not (email := text.lower().removeprefix("mailto:")):
        return ""
    try:
        validate_email(email)
    except ValidationError:
        raise InvalidRow(_("{text} is not an email address.").format(text=quoted(text))) from None
    return clean_line(email, MAX_EMAIL)


def clean_id(text: str) -> str:
    """Return the file's own id if a URL can hold it, or else one derived from it."""
    if len(text) <= MAX_ID and re.fullmatch(r"[\w-]*", text, re.ASCII):
        return text
    return f"{slugify(text)[:40]}-{sha256(text)[:10]}".lstrip("-")
