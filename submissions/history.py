"""A project's content as text, and the differences between two versions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import unified_diff
from typing import Any

from django.utils.translation import gettext as _

from submissions.content import FormFields
from submissions.fields import IMAGE_FIELDS, AttachmentField
from submissions.models import Attachment, Content


@dataclass(frozen=True)
class Difference:
    label: str
    lines: list[tuple[str, Any]]  # "+", "-" or " ", and the text, a picture's id or a file.
    of_pictures: bool
    of_files: bool


def display_value(fields: FormFields, name: str, value: Any) -> str:
    labels = dict(getattr(fields.get(name), "choices", ()))
    if isinstance(value, bool):
        return _("Yes") if value else ""
    if name in ("track", "prizes"):  # These hold ids, which mean nothing once their row has gone.
        return ", ".join(str(labels.get(one, _("(since removed)"))) for one in _as_list(value))
    return ", ".join(_as_list(fields[name].prepare_value(value)))


def differences(
    fields: FormFields, before: Content, after: Content, files: Mapping[str, Attachment]
) -> Iterator[Difference]:
    every_field: dict[str, Any] = {**fields, **IMAGE_FIELDS}
    for name, field in every_field.items():
        if before.get(name) != after.get(name):
            old, new = (_lines(fields, name, content.get(name)) for content in (before, after))
            changes = list(unified_diff(old, new, n=1, lineterm=""))[2:]
            lines: list[Any] = [(line[0], line[1:]) for line in changes if line[0] != "@"]
            if of_files := isinstance(field, AttachmentField):
                lines = [(sign, files.get(sha256)) for sign, sha256 in lines]
            yield Difference(str(field.label), lines, name in IMAGE_FIELDS, of_files)


def _lines(fields: FormFields, name: str, value: Any) -> list[str]:
    return display_value(fields, name, value).splitlines() if name in fields else _as_list(value)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
