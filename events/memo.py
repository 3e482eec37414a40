from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import caches

from audit.models import Chain
from events.models import Event

Value = TypeVar("Value")


def until_next_write(event: Event, name: str, compute: Callable[[], Value]) -> Value:
    """Remember a costly figure for a page. Every write moves the audit chain, and so expires it."""
    head = Chain.objects.filter(key=event.chain).values_list("head", flat=True).first()
    if head is None:
        return compute()
    return cast(Value, caches["template_fragments"].get_or_set(f"{name}:{head}", compute))
