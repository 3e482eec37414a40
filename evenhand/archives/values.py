"""One column's value, between a line of JSON and its model field."""

import json
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from evenhand.archives.shapes import conforms_to
from evenhand.archives.table import Column
from evenhand.core.times import WRONG_YEAR, YEARS

# How each kind of field is written. The first that fits counts.
WRITTEN_AS: dict[type[Column], type] = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.FloatField: float,
    models.Field: str,
}


def _as_text(value: date | UUID) -> str:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else str(value)


# One spelling for each value, whichever database it came from.
as_json = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=_as_text
).encode


def reader_of(column: Column, shape: Any = None) -> Callable[[Any], Any]:
    """A function that gives the field's value, or raises ValidationError.

    Empty text passes where a form would refuse it, because erasing an account leaves some.
    """
    if not isinstance(column, models.JSONField):
        shape = next(kind for field, kind in WRITTEN_AS.items() if isinstance(column, field))
    conforms, validators = conforms_to(shape), column.validators
    choices = {choice for choice, _label in column.flatchoices}
    if choices and column.blank:
        choices.add("")

    def read(written: Any) -> Any:
        if written is None and column.null:
            return None
        if not conforms(written):
            raise ValidationError(_("It is not the kind of value that belongs here."))
        value = column.to_python(written)
        if choices and value not in choices:
            raise ValidationError(_("It is not one of this column's choices."))
        if isinstance(value, datetime):
            _check_moment(value)
        if value != "" or not column.blank:
            for validator in validators:
                validator(value)
        return value

    return read


def _check_moment(moment: datetime) -> None:
    if moment.tzinfo is None:
        raise ValidationError(_("The time has no zone."))
    if moment.year not in YEARS:
        raise ValidationError(WRONG_YEAR)
