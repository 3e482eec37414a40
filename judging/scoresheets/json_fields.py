"""Typed values out of a JSON file, noting every problem with its place instead of stopping.

A value with a problem reads as an empty one, so that the rest of the file is still checked.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from evenhand.core.errors import BadFile
from evenhand.core.tabular.reader import UNSTORABLE, check_size, quoted
from evenhand.core.times import YEARS

MAX_DEPTH = 20
MAX_EMAIL = 254
MAX_URL = 500
ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
NO_MOMENT = datetime.min.replace(tzinfo=UTC)
KINDS: dict[type, StrOrPromise] = {
    dict: gettext_lazy("an object"),
    list: gettext_lazy("a list"),
    str: gettext_lazy("text"),
}


class ObjectWithRepeats(dict[str, Any]):
    """An object that gave some key twice, where `json` would silently keep the last."""

    repeated: list[str]


@dataclass(slots=True)
class Field:
    """One value in the file, and the way to it from the top."""

    value: Any
    place: str
    problems: list[str]

    def refuse(self, problem: str) -> None:
        self.problems.append(f"{self.place or _('The file')}: {problem}")

    def __getitem__(self, key: str) -> "Field":
        place = f"{self.place}.{key}" if self.place else key
        if isinstance(self.value, dict):
            return Field(self.value.get(key), place, self.problems)
        # The parent has been refused already: its missing children are no further news.
        return Field(None, place, [])

    def record(self) -> "Field":
        if self._is(dict, required=True):
            for key in getattr(self.value, "repeated", ()):
                self.refuse(_("{key} is given more than once").format(key=quoted(key)))
        return self

    def names(self) -> list[str]:
        return list(self.value) if isinstance(self.record().value, dict) else []

    def each(self) -> Iterator["Field"]:
        if self._is(list, required=False):
            for index, value in enumerate(self.value):
                yield Field(value, f"{self.place}[{index}]", self.problems)

    def text(self, limit: int, *, required: bool = True) -> str:
        if not isinstance(self.value, str):
            self._is(str, required=required)
            return ""
        text = self.value.strip()
        if UNSTORABLE.search(text):
            self.refuse(_("holds a NUL byte or half of a surrogate pair"))
        elif len(text) > limit:
            self.refuse(
                _("{length} characters is over the limit of {limit}").format(
                    length=len(text), limit=limit
                )
            )
        elif required and not text:
            self.refuse(_("is empty"))
        else:
            return text
        return ""

    def id(self) -> str:
        if isinstance(self.value, str) and ID.fullmatch(self.value):
            return self.value
        if self._is(str, required=True):
            self._refuse_as_not(_("an id: use 1 to 64 of A-Z, a-z, 0-9, _ and -"))
        return ""

    def email(self) -> str:
        address = self.text(MAX_EMAIL).lower()
        try:
            if address:
                validate_email(address)
        except ValidationError:
            self._refuse_as_not(_("an email address"))
            return ""
        return address

    def url(self) -> str:
        url = self.text(MAX_URL, required=False)
        if url and not _is_web_address(url):
            self._refuse_as_not(_("an http or https address"))
        return url

    def moment(self) -> datetime:
        if not (text := self.text(64)):
            return NO_MOMENT
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = NO_MOMENT
        if moment.tzinfo is None or moment.year not in YEARS:
            self._refuse_as_not(_("a date and time with a zone, such as 2026-09-28T18:00:00Z"))
        return moment

    def whole_number(self, low: int, high: int) -> int:
        if type(self.value) not in (int, float) or self.value % 1 != 0:
            self._refuse_as_not(_("a whole number"))
        elif not low <= self.value <= high:
            self.refuse(
                _("{value} is outside {low} to {high}").format(
                    value=self._shown(), low=low, high=high
                )
            )
        else:
            return int(self.value)
        return low

    def _is(self, kind: type, *, required: bool) -> bool:
        if isinstance(self.value, kind):
            return True
        if self.value is not None:
            self._refuse_as_not(str(KINDS[kind]))
        elif required:
            self.refuse(_("is missing"))
        return False

    def _refuse_as_not(self, wanted: str) -> None:
        self.refuse(_("{value} is not {wanted}").format(value=self._shown(), wanted=wanted))

    def _shown(self) -> str:
        if isinstance(self.value, str):
            return quoted(self.value)
        if isinstance(self.value, dict | list):
            return str(KINDS[dict if isinstance(self.value, dict) else list])
        return json.dumps(self.value)[:40]


def parse(data: bytes) -> Field:
    """The top of a JSON file, with an empty list of problems."""
    check_size(data)
    too_deep = BadFile([_("The file nests deeper than {limit} levels.").format(limit=MAX_DEPTH)])
    try:
        document = json.loads(data, object_pairs_hook=_object)
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError as error:
        problem = _("Byte {place} is not UTF-8, which JSON must be. Save the file as UTF-8.")
        raise BadFile([problem.format(place=error.start)]) from None
    except ValueError as error:
        raise BadFile([_("The file is not JSON: {why}.").format(why=error)]) from None
    if _depth(document) > MAX_DEPTH:
        raise too_deep
    return Field(document, "", [])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    marked = ObjectWithRepeats(plain)
    marked.repeated = [key for key, n in Counter(key for key, _value in pairs).items() if n > 1]
    return marked


def _depth(document: Any) -> int:
    depth, level = 0, [document]
    while level := [value for value in level if isinstance(value, dict | list)]:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return depth


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable()
