"""Keeps working out the outcome, which can take seconds, out of the event's lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from audit.services import Log
from events.access import Access, Permission
from events.cache import last_change_hash

Plan = TypeVar("Plan")


@contextmanager
def writing_as_planned(access: Access, plan: Callable[[], Plan]) -> Iterator[tuple[Log, Plan]]:
    """Plan outside the lock, and again inside it only if something was written meanwhile."""
    access.require_writable(Permission.MANAGE)
    seen = last_change_hash(access.event)
    access.event.refresh_from_db()
    planned = plan()
    with access.writing(Permission.MANAGE) as log:
        if last_change_hash(access.event) != seen:
            access.event.refresh_from_db()
            planned = plan()
        yield log, planned
