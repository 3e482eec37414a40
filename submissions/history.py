"""An entry's content in words, and what changed between two versions."""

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
    of_pictures: bool = False


def display_value(fields: FormFields, name: str, value: Any) -> str:
    labels = dict(getattr(fields.get(name), "choices", ()))
    if isinstance(value, bool):
        return _("Yes") if value else ""
    return ", ".join(str(labels.get(one, one)) for one in _as_list(value))


def differences(fields: FormFields, before: Content, after: Content) -> Iterator[Difference]:
    for name, field in fields.items():
        if before.get(name) != after.get(name):
            old, new = (
                display_value(fields, name, c.get(name)).splitlines() for c in (before, after)
            )
            yield Difference(str(field.label), _changed_lines(old, new))
    for name, image_field in IMAGE_FIELDS.items():
        if before.get(name) != after.get(name):
            old, new = (_as_list(content.get(name)) for content in (before, after))
            yield Difference(str(image_field.label), _changed_lines(old, new), of_pictures=True)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _changed_lines(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    changes = list(unified_diff(old, new, n=1, lineterm=""))[2:]
    return [(line[0], line[1:]) for line in changes if line[0] != "@"]
