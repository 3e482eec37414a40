from collections.abc import Callable
from datetime import datetime

from events.models import Event

# Apps above this one add what they have against a deadline when they load.
OBJECTIONS: list[Callable[[Event, datetime], str | None]] = []


def objections_to(event: Event, deadline: datetime) -> list[str]:
    return [text for objection in OBJECTIONS if (text := objection(event, deadline))]
