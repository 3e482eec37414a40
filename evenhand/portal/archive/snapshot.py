from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# On SQLite, Django's `atomic` would take the write lock.
BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and keeps no writer waiting."""
    if connection.in_atomic_block:  # The caller's own transaction decides.
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("COMMIT")
