"""Transactions that begin late. On SQLite each one holds the database's only write lock."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from django.db import transaction

_outer: ContextVar[ExitStack | None] = ContextVar("outer_transaction", default=None)


@contextmanager
def atomic_from_first_write() -> Iterator[None]:
    """Like `atomic`, but begin only when the first `writing` block does."""
    with ExitStack() as outer:
        token = _outer.set(outer)
        try:
            yield
        finally:
            _outer.reset(token)


@contextmanager
def writing() -> Iterator[None]:
    """Like `atomic`, and begin the transaction of an enclosing `atomic_from_first_write`."""
    if (outer := _outer.get()) is not None:
        _outer.set(None)
        outer.enter_context(transaction.atomic())
    with transaction.atomic():
        yield
