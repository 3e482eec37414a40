"""Helpers for the apps' models. This package has no tables of its own."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db import connection, models
from django.utils import timezone

from evenhand.core.errors import Invalid
from evenhand.core.times import check_year, request_time


class Immutable(models.Model):
    """A row that others point at as evidence: a change is a new row."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} cannot be changed.")
        super().save(*args, **kwargs)


class Closable(models.Model):
    """Something with a `closes_at`, which is kept to by each request's time of arrival."""

    closes_at: Any
    # `closes_at`, if somebody set that to a time already past. Another `closes_at` voids it.
    closed_by_hand_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def is_past_close(self) -> bool:
        if self.closes_at is None:
            return False
        clock_stepped_back = timezone.now() < self.closes_at == self.closed_by_hand_at
        return bool(clock_stepped_back or self.closes_at <= request_time())

    def note_close_by_hand(self) -> None:
        """Keep it closed whatever the clock does, if the closing time just set has passed."""
        if self.closes_at and self.closes_at <= timezone.now():
            self.closed_by_hand_at = self.closes_at
            self.save(update_fields=["closed_by_hand_at"])


def max_length(model: type[models.Model], name: str) -> int:
    """Return a text column's limit, for a form, serializer or importer to share."""
    field: Any = model._meta.get_field(name)
    return cast(int, field.max_length)


def validate(row: models.Model, *, constraints: bool = True) -> None:
    # Services set relations from rows they hold, so checking those would only cost queries.
    relations = [field.name for field in row._meta.fields if field.is_relation]
    for field in row._meta.fields:
        value = getattr(row, field.attname)
        if isinstance(value, datetime):
            check_year(field.name, value)
        elif isinstance(value, str) and "\0" in value:  # PostgreSQL cannot store one.
            raise Invalid({field.name: [ProhibitNullCharactersValidator.message]})
    try:
        row.clean_fields(exclude=relations)
        row.clean()
        if constraints:
            row.validate_unique()
            row.validate_constraints()
    except ValidationError as error:
        raise Invalid(ValidationError(error.update_error_dict({})).message_dict) from error


def save_changes(row: models.Model, changes: Mapping[str, Any]) -> list[str]:
    """Validate and store the values that differ, and return their fields' names."""
    changed = sorted(name for name, value in changes.items() if getattr(row, name) != value)
    for name in changed:
        setattr(row, name, changes[name])
    if changed:
        validate(row)
        row.save(update_fields=changed)
    return changed


def insert_like(template: models.Model, **varying: Sequence[int]) -> None:
    """Insert copies of an unsaved row that differ in some integer columns.

    `bulk_create` takes ten times as long, which matters while a lock is held.
    """
    quote, meta = connection.ops.quote_name, template._meta
    fixed = [f for f in meta.concrete_fields if not f.primary_key and f.column not in varying]
    names = ", ".join(map(quote, [*varying, *(str(field.column) for field in fixed)]))
    values = [
        field.get_db_prep_save(getattr(template, field.attname), connection) for field in fixed
    ]
    select = f"SELECT *{', %s' * len(fixed)}"
    row = f"({','.join(['%d'] * len(varying))})"
    rows = (row % numbers for numbers in zip(*varying.values(), strict=True))
    with connection.cursor() as cursor:
        while batch := ",".join(islice(rows, 10_000)):
            sql = f"INSERT INTO {quote(meta.db_table)} ({names}) {select} FROM (VALUES {batch}) v"
            cursor.execute(sql, values)


def max_length_of(model: type[models.Model], name: str) -> int:
    """Return a model field's limit, for a serializer that is not made from the model."""
    return int(vars(model._meta.get_field(name))["max_length"])


def as_records(rows: models.QuerySet[Any], *same: str, **renamed: str) -> list[dict[str, Any]]:
    """Return the rows as dicts. Unlike in `values`, a column may take a field's name."""
    columns = renamed | {name: name for name in same}
    return [dict(zip(columns, row, strict=True)) for row in rows.values_list(*columns.values())]
