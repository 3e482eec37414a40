from collections.abc import Callable
from datetime import datetime

from events.models import Event

# Apps above this one add what they have against a deadline when they load.
DEADLINE_CHECKS: list[Callable[[Event, datetime], str | None]] = []


def deadline_errors(event: Event, deadline: datetime) -> list[str]:
    return [text for objection in DEADLINE_CHECKS if (text := objection(event, deadline))]
