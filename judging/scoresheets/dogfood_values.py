"""The pydantic types of a DOGFOOD file's values, and the wording of what is wrong with one."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from pydantic import AfterValidator, PlainValidator, ValidateAs
from pydantic_core import ErrorDetails

from evenhand.core.tabular.reader import UNSTORABLE, quoted
from evenhand.core.times import YEARS

LOWEST_MARK, HIGHEST_MARK = 1, 5
ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# Stands for the value of a key that is given twice, where `json` would silently keep the last.
REPEATED = object()


def text(limit: int, *, required: bool = True) -> AfterValidator:
    """Return a validator that trims text and holds it to a length."""

    def trimmed(value: str) -> str:
        if UNSTORABLE.search(value := value.strip()):
            raise ValueError(_("holds a NUL byte or half of a surrogate pair"))
        if len(value) > limit:
            problem = _("{length} characters is over the limit of {limit}")
            raise ValueError(problem.format(length=len(value), limit=limit))
        if required and not value:
            raise ValueError(_("is empty"))
        return value

    return AfterValidator(trimmed)


def _id(value: str) -> str:
    if not ID.fullmatch(value):
        raise ValueError(_is_not(value, _("an id: use 1 to 64 of A-Z, a-z, 0-9, _ and -")))
    return value


def _email(value: str) -> str:
    try:
        validate_email(value.lower())
    except ValidationError:
        raise ValueError(_is_not(value, _("an email address"))) from None
    return value.lower()


def _url(value: str) -> str:
    with suppress(ValueError):
        url = urlsplit(value)
        if not value or (url.scheme in ("http", "https") and url.hostname and value.isprintable()):
            return value
    raise ValueError(_is_not(value, _("an http or https address")))


def _datetime(value: str) -> datetime:
    with suppress(ValueError):
        if (parsed := datetime.fromisoformat(value)).tzinfo and parsed.year in YEARS:
            return parsed
    raise ValueError(_is_not(value, _("a date and time with a zone, such as 2026-09-28T18:00:00Z")))


def _mark(value: Any) -> int:
    if type(value) not in (int, float) or value % 1 != 0:
        raise ValueError(_is_not(value, _("a whole number")))
    if not LOWEST_MARK <= value <= HIGHEST_MARK:
        problem = _("{value} is outside {low} to {high}")
        raise ValueError(problem.format(value=_shown(value), low=LOWEST_MARK, high=HIGHEST_MARK))
    return int(value)


def _untrimmed(value: str) -> str:
    if value.strip() not in ("", value):
        raise ValueError(_("starts or ends with a space"))
    return value


Id = Annotated[str, AfterValidator(_id)]
Email = Annotated[str, text(254), AfterValidator(_email)]
Url = Annotated[str, text(500, required=False), AfterValidator(_url)]
DateTime = Annotated[datetime, ValidateAs(Annotated[str, text(64)], _datetime)]
Mark = Annotated[int, PlainValidator(_mark)]
CriterionKey = Annotated[str, AfterValidator(_untrimmed), text(64)]


def describe_error(place: str, error: ErrorDetails) -> str:
    """Return a validation error in words, after its place: `scores[1].judge: is missing`."""
    steps, value, kind = list(error["loc"]), error["input"], error["type"]
    if value is REPEATED:
        key, place = (steps.pop(), place) if steps else (place, "")
        problem = _("{key} is given more than once").format(key=quoted(str(key)))
    elif kind == "missing" or value is None:
        problem = _("is missing")
    elif kind == "value_error":
        problem = str(error["ctx"]["error"])
    else:
        kinds = {"string_type": _("text"), "list_type": _("a list"), "tuple_type": _("a list")}
        problem = _is_not(value, kinds.get(kind, _("an object")))
    for step in steps:
        if isinstance(step, int):
            place += f"[{step}]"
        elif step != "[key]":  # Pydantic's sign that the fault is in the key.
            is_plain = 0 < len(step) <= 64 and step.isprintable() and step == step.strip()
            place += f".{step}" if is_plain else f"[{quoted(step)}]"
    return f"{place.removeprefix('.') or _('The file')}: {problem}"


def _is_not(value: Any, wanted: str) -> str:
    return _("{value} is not {wanted}").format(value=_shown(value), wanted=wanted)


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return _("an object") if isinstance(value, dict) else _("a list")
    return quoted(value) if isinstance(value, str) else json.dumps(value, default=str)[:40]
