"""Choices for the forms on which a table's columns are picked."""

from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.table import NO_COLUMN

MAX_COLUMNS_OFFERED = 200
FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.json"


def numbered_choices(headings: list[str]) -> list[tuple[str, str]]:
    return [(f"#{n}", Truncator(text).chars(60)) for n, text in enumerate(headings, start=1)]


def column_choices(
    headings: list[str], guess: int | None, *, is_chosen: bool
) -> list[tuple[str, StrOrPromise]]:
    offered = numbered_choices(headings)
    found = offered[guess][1] if guess is not None and guess < len(offered) else _("no column")
    automatic = _("Automatic") if is_chosen else _("Automatic: {found}").format(found=found)
    return [("", automatic), (NO_COLUMN, _("No column")), *offered]
