"""Insertion of an archive's rows under keys of this database, inside one transaction.

On SQLite every other writer waits for that, so this goes round the ORM, which takes several times
longer over a row than the database does.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, models
from django.utils.translation import gettext as _

from evenhand.archives.contents import TABLES
from evenhand.archives.table import ArchiveTable, Column, Rows
from evenhand.core.errors import BadFile
from evenhand.core.progress import StepCounter

ROWS_AT_ONCE = 1000
# Their values go to the database as they are.
PLAIN = (
    models.BooleanField,
    models.CharField,
    models.ForeignKey,
    models.IntegerField,
    models.TextField,
)


def write_rows(rows: Rows, steps: StepCounter) -> None:
    # Every key comes first, as tables refer to each other. Foreign keys are checked at the commit.
    for model, found in rows.items():
        if model._meta.auto_field:
            for row, key in zip(found.values(), _new_keys(model, len(found)), strict=False):
                row.pk = key
    for table in TABLES:
        insert, values = insert_sql(table.model, table.model._meta.fields), _values(table, rows)
        while batch := list(islice(values, ROWS_AT_ONCE)):
            try:
                with connection.cursor() as cursor:
                    cursor.executemany(insert, batch)
            except (IntegrityError, DataError) as error:
                message = _("%(path)s breaks a rule of the database: %(rule)s")
                rule = str(error).splitlines()[0]
                raise BadFile([message % {"path": table.path, "rule": rule}]) from None
            steps.advance(len(batch))


def insert_rows(model: type[models.Model], rows: Sequence[models.Model], **shared: object) -> None:
    """Give new rows their keys and insert them. What they refer to has to have its key already."""
    fields, database = model._meta.fields, connections[DEFAULT_DB_ALIAS]
    references = [(field.name, field.attname) for field in fields if field.is_relation]
    columns = [(f.attname, None if isinstance(f, PLAIN) else f.get_db_prep_save) for f in fields]
    shared = {name: value for name, value in shared.items() if name in dict(columns)}
    values = []
    for row, key in zip(rows, _new_keys(model, len(rows)), strict=False):
        stored, targets = row.__dict__, row._state.fields_cache
        stored.update(
            {column: targets[name].pk for name, column in references if targets.get(name)}
        )
        stored.update(shared, id=key)
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
        values.append([adapt(stored[n], database) if adapt else stored[n] for n, adapt in columns])
    with connection.cursor() as cursor:
        cursor.executemany(insert_sql(model, fields), values)


def _new_keys(model: type[models.Model], wanted: int) -> Iterable[int]:
    """Return primary keys that were never used before, in rising order."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            last = "SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(last, [model._meta.db_table])
            return count(cursor.fetchone()[0] + 1)
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [model._meta.db_table, wanted],
        )
        return sorted(key for (key,) in cursor.fetchall())


def insert_sql(model: type[models.Model], fields: Sequence[Column]) -> str:
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})"


def _values(table: ArchiveTable, rows: Rows) -> Iterator[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    columns = [
        (column.attname, None if isinstance(column, PLAIN) else column.get_db_prep_save)
        for column in table.model._meta.fields
    ]
    for row in rows[table.model].values():
        if table.on_restore:
            table.on_restore(row, rows)
        stored: dict[str, Any] = row.__dict__
        targets = row._state.fields_cache
        for column in table.references:
            stored[column.attname] = targets[column.name] and targets[column.name].pk
        yield [adapt(stored[name], database) if adapt else stored[name] for name, adapt in columns]
