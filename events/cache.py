"""Caches costly figures until the audit log shows a write."""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar, cast

from django.core.cache import caches
from django.db.models import F, Q, QuerySet

from audit.actions import Audience, codes_unseen_by
from audit.models import Entry
from evenhand.core.caches import sized_cache
from evenhand.core.languages import in_english
from evenhand.core.prepared import first, prepared
from events.models import Event

Value = TypeVar("Value")

# Every so many entries count as a change whatever they are, which bounds the search for one.
LOOK_BACK = 500
NO_ENTRIES = Q()

_figures, _lock = sized_cache(megabytes=64), Lock()


def last_change_hash(
    event: Event, audience: Audience = Audience.ORGANIZERS, also: Q = NO_ENTRIES
) -> str | None:
    """Return the hash of the latest entry that reaches the audience, or that matches `also`."""
    return first(_last_change_hash(event.chain, audience=audience, also=also))


def until_next_write(
    event: Event,
    name: str,
    compute: Callable[[], Value],
    audience: Audience = Audience.ORGANIZERS,
    also: Q = NO_ENTRIES,
    revision: int = 0,
) -> Value:
    """Return `compute()`, cached until the next write. It is shared, so do not change it.

    `revision` counts changes that the log leaves out.
    """
    change = last_change_hash(event, audience, also)
    return cached_as_of(event, name, change and (change, revision), compute)


def cached_as_of(event: Event, name: str, stamp: object, compute: Callable[[], Value]) -> Value:
    """Return `compute()`, cached for as long as the stamp is the same, and not None."""
    key = event.chain, event.pk, name  # A restored event has the same chain, and other keys.
    with _lock:
        known_at, value = _figures.get(key, (None, None))
        if stamp is not None and stamp == known_at:
            return cast(Value, value)
        _figures.pop(key, None)
    del value  # So that its memory is free for the new one.
    with in_english():  # Readers of every language share it.
        fresh = compute()
    with _lock:
        _figures[key] = stamp, fresh
    return fresh


def clear_caches() -> None:
    """Empty this process's caches, for tests and benchmarks."""
    _figures.clear()
    caches["template_fragments"].clear()


@prepared
def _last_change_hash(chain: str, *, audience: Audience, also: Q) -> QuerySet[Entry, str]:
    entries = Entry.objects.alias(step=F("number") % LOOK_BACK).filter(chain=chain)
    changes = entries.filter(~Q(action__in=codes_unseen_by(audience)) | Q(step=0) | also)
    return changes.order_by("-number").values_list("hash", flat=True)[:1]
