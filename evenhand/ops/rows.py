"""Every table as lines of JSON, which read the same on either database.

Models come from the migrations that a database has had, so that a newer release can back up an
older database, and restore an older backup.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

from evenhand.archives.writing import insert_sql

MigrationKey = tuple[str, str]
ModelClass = type[models.Model]
BATCH = 1000


def apps_after(migrations: Iterable[MigrationKey]) -> Apps:
    return MigrationLoader(None).project_state(list(migrations)).apps


def tables_of(apps: Apps) -> dict[str, ModelClass]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def dump(table: ModelClass) -> Iterator[bytes]:
    """Yield a line with the columns' names, and then one line for each row."""
    names = [field.attname for field in table._meta.fields if not field.generated]
    yield _line(names)
    yield from map(_line, table._base_manager.order_by().values_list(*names).iterator(BATCH))


def load(table: ModelClass, lines: Iterator[bytes]) -> int:
    """Insert the rows and count them. It goes round the ORM, which would stamp times afresh."""
    by_name = {field.attname: field for field in table._meta.fields}
    fields = [by_name[name] for name in json.loads(next(lines))]
    insert, count = insert_sql(table, fields), 0
    with connection.cursor() as cursor:
        while rows := [json.loads(line) for line in islice(lines, BATCH)]:
            cursor.executemany(insert, [list(map(_database_value, fields, row)) for row in rows])
            count += len(rows)
    return count


def reset_sequences(tables: Iterable[ModelClass]) -> None:
    """Make new rows' ids follow those that were loaded."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)


def _line(values: Iterable[Any]) -> bytes:
    return json.dumps(list(values), default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: Any) -> str:
    """Spell a value as its field's `to_python` reads it. Django's encoder drops microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
    return str(value)


def _database_value(field: models.Field[Any, Any], value: Any) -> Any:
    if value is None and not field.null:  # JSON's own null.
        return field.get_db_prep_value(None, connection)
    return field.get_db_prep_save(field.to_python(value), connection)
