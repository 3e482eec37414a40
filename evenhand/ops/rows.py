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

Migration = tuple[str, str]
Table = type[models.Model]
BATCH = 1000


def apps_after(migrations: Iterable[Migration]) -> Apps:
    return MigrationLoader(None).project_state(list(migrations)).apps


def tables_of(apps: Apps) -> dict[str, Table]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def dump(table: Table) -> Iterator[bytes]:
    """The columns' names, and then one line for each row."""
    names = [field.attname for field in table._meta.fields if not field.generated]
    yield _line(names)
    yield from map(_line, table._base_manager.order_by().values_list(*names).iterator(BATCH))


def load(table: Table, lines: Iterator[bytes]) -> int:
    """Plain INSERTs, because the ORM would stamp some times afresh. Returns how many."""
    by_name = {field.attname: field for field in table._meta.fields}
    fields, quoted = [by_name[name] for name in json.loads(next(lines))], connection.ops.quote_name
    insert = "INSERT INTO {} ({}) VALUES ({})".format(
        quoted(table._meta.db_table),
        ", ".join(quoted(str(field.column)) for field in fields),
        ", ".join(["%s"] * len(fields)),
    )
    count = 0
    with connection.cursor() as cursor:
        while rows := [json.loads(line) for line in islice(lines, BATCH)]:
            cursor.executemany(insert, [list(map(_stored, fields, row)) for row in rows])
            count += len(rows)
    return count


def reset_sequences(tables: Iterable[Table]) -> None:
    """Make new rows' ids follow those that were loaded."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)


def _line(values: Iterable[Any]) -> bytes:
    return json.dumps(list(values), default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: Any) -> str:
    """As each field's `to_python` reads it. Django's own encoder drops the microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
    return str(value)


def _stored(field: models.Field[Any, Any], value: Any) -> Any:
    if value is None and not field.null:  # JSON's own null.
        return field.get_db_prep_value(None, connection)
    return field.get_db_prep_save(field.to_python(value), connection)
