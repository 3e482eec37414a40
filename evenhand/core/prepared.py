"""Queries that are compiled once. The ORM takes ten times longer to build a simple query than
the database takes to answer it, and the busiest pages ask the same few again and again."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, NoReturn, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, QuerySet, Value

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Make a function that returns a queryset return its rows, without building it every time.

    Positional arguments are plain values, such as keys, text and times, that the function only
    passes to lookups: it is given placeholders for them. Keyword arguments may shape the query,
    which is compiled once for each combination. The function must read nothing else that
    changes, such as the clock. Anything else done with a placeholder raises `TypeError`.
    """

    @lru_cache(maxsize=256)
    def statement(connection: BaseDatabaseWrapper, arity: int, **shape: Hashable) -> Statement:
        builder: Callable[..., QuerySet[Any, Row]] = build
        return Statement(builder(*map(Placeholder, range(arity)), **shape), connection)

    @wraps(build)
    def rows(*values: Any, **shape: Any) -> list[Row]:
        return statement(connections[DEFAULT_DB_ALIAS], len(values), **shape).run(values)

    return rows


def first(rows: Sequence[Row]) -> Row | None:
    return rows[0] if rows else None


class Placeholder:
    """A stand-in for a positional argument while its query is built."""

    def __init__(self, position: int) -> None:
        self.position = position

    def resolve_expression(self, *args: Any, **kwargs: Any) -> "Parameter":
        return Parameter(self.position)

    def _refuse(self, *args: object) -> NoReturn:
        raise TypeError(
            "A prepared query can only pass this argument to a lookup. "
            "Make it a keyword argument to branch on it or to format it."
        )

    __bool__ = __eq__ = __str__ = __format__ = _refuse


class Parameter(Expression):
    """Marks a placeholder's position among the compiled query's parameters."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def fill(self, values: Sequence[Any], connection: BaseDatabaseWrapper) -> Any:
        value = values[self.position]
        if type(value) in (int, str):
            return value
        if value is None:
            raise TypeError("A prepared query cannot take None: in SQL it equals nothing.")
        return Value(value).output_field.get_db_prep_value(value, connection)


class Statement:
    """A queryset with its compiler, for one connection and therefore for one thread."""

    def __init__(self, queryset: QuerySet[Any, Any], connection: BaseDatabaseWrapper) -> None:
        self.queryset: Any = queryset.all()
        if vars(queryset)["_prefetch_related_lookups"]:
            raise TypeError("A prepared query is one statement, so it cannot prefetch.")
        query: Any = self.queryset.query
        self.compiler = query.get_compiler(connection=connection)
        self.sql, self.parameters = self.compiler.as_sql()
        selected = [column for column, *_ in self.compiler.select[: self.compiler.col_count]]
        converters = self.compiler.get_converters(selected)
        # Django's own iterables then make the rows, from this compiler instead of a new one.
        self.compiler.get_converters = lambda columns: converters
        query.get_compiler = lambda *args, **kwargs: self.compiler

    def run(self, values: Sequence[Any]) -> list[Any]:
        parameters = [
            each.fill(values, self.compiler.connection) if isinstance(each, Parameter) else each
            for each in self.parameters
        ]
        self.compiler.as_sql = lambda: (self.sql, parameters)
        with _planned_once(self.compiler.connection):
            return list(self.queryset._iterable_class(self.queryset))


@contextmanager
def _planned_once(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Make PostgreSQL keep the query's plan, as SQLite does unasked.

    Django binds values on the client, which makes every query a new one to the server.
    """
    connection.ensure_connection()
    if not getattr(connection, "has_own_session", False):
        yield
        return
    from django.db.backends.postgresql.base import ServerBindingCursor  # It loads psycopg.

    driver = connection.connection
    usual = driver.cursor_factory, driver.prepare_threshold
    driver.cursor_factory, driver.prepare_threshold = ServerBindingCursor, 0
    try:
        yield
    finally:
        driver.cursor_factory, driver.prepare_threshold = usual
