"""Remembers costly figures. Every write is in the audit log, so the log says when they expire."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import caches
from django.db.models import F, Q, QuerySet

from audit.actions import ACTIONS, Shows
from audit.models import Entry
from evenhand.core.prepared import first, prepared
from events.models import Event

Value = TypeVar("Value")

# Every so many entries count as a change whatever they are, which bounds the search for one.
LOOK_BACK = 500


def last_change(event: Event, shows: Shows = Shows.TO_ORGANIZERS) -> str | None:
    """Names the latest write that shows at least so widely."""
    return first(_last_change(event.chain, shows=shows))


def until_next_write(
    event: Event, name: str, compute: Callable[[], Value], shows: Shows = Shows.TO_ORGANIZERS
) -> Value:
    if (change := last_change(event, shows)) is None:
        return compute()
    return cast(Value, caches["template_fragments"].get_or_set(f"{name}:{change}", compute))


@prepared
def _last_change(chain: str, *, shows: Shows) -> QuerySet[Entry, str]:
    unseen = [action.code for action in ACTIONS.values() if action.shows < shows]
    entries = Entry.objects.alias(step=F("number") % LOOK_BACK).filter(chain=chain)
    changes = entries.filter(~Q(action__in=unseen) | Q(step=0))
    return changes.order_by("-number").values_list("hash", flat=True)[:1]
