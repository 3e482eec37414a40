"""A project's content as text, and the differences between two versions."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from typing import Any

from django.utils.translation import gettext as _

from submissions.content import FormFields
from submissions.fields import IMAGE_FIELDS
from submissions.models import Content


@dataclass(frozen=True)
class Difference:
    label: str
    lines: list[tuple[str, str]]  # "+", "-" or " ", and the text or a picture's id.
    of_pictures: bool


def display_value(fields: FormFields, name: str, value: Any) -> str:
    labels = dict(getattr(fields.get(name), "choices", ()))
    if isinstance(value, bool):
        return _("Yes") if value else ""
    if name in ("track", "prizes"):  # These hold ids, which mean nothing once their row has gone.
        return ", ".join(str(labels.get(one, _("(since removed)"))) for one in _as_list(value))
    return ", ".join(_as_list(fields[name].prepare_value(value)))


def differences(fields: FormFields, before: Content, after: Content) -> Iterator[Difference]:
    every_field: dict[str, Any] = {**fields, **IMAGE_FIELDS}
    for name, field in every_field.items():
        if before.get(name) != after.get(name):
            old, new = (_lines(fields, name, content.get(name)) for content in (before, after))
            changes = list(unified_diff(old, new, n=1, lineterm=""))[2:]
            lines = [(line[0], line[1:]) for line in changes if line[0] != "@"]
            yield Difference(str(field.label), lines, of_pictures=name in IMAGE_FIELDS)


def _lines(fields: FormFields, name: str, value: Any) -> list[str]:
    return display_value(fields, name, value).splitlines() if name in fields else _as_list(value)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
