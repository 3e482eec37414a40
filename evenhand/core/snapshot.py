from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

BEGIN = {
    # Django's `atomic` would take the write lock.
    "sqlite": "BEGIN DEFERRED",
    # Just after an import the planner takes tables for small, and would join them row by row.
    # A join that has no other way then looks so dear that it would be compiled, for seconds.
    "postgresql": """BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
        SET LOCAL enable_nestloop = off; SET LOCAL jit = off""",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Read from one snapshot of the database, without keeping any writer waiting."""
    if connection.in_atomic_block:  # The caller's own transaction decides.
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("COMMIT")
