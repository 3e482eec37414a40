"""Remembers costly figures. Every write is in the audit log, so the log says when they expire."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import caches
from django.db.models import Q

from audit.models import Entry
from events.models import Event

Value = TypeVar("Value")

# Frequent, and of no consequence to anything that is remembered.
BEHIND_THE_SCENES = Q(action__in=["review.saved", "draft.saved"]) | Q(action__startswith="request.")


def last_change(event: Event) -> str | None:
    entries = Entry.objects.filter(chain=event.chain).exclude(BEHIND_THE_SCENES)
    return entries.order_by("-number").values_list("hash", flat=True).first()


def until_next_write(event: Event, name: str, compute: Callable[[], Value]) -> Value:
    if (change := last_change(event)) is None:
        return compute()
    return cast(Value, caches["template_fragments"].get_or_set(f"{name}:{change}", compute))
