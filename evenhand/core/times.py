from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid

# Python cannot move a time near the year 1 or 9999 into another zone, so no page could show it.
YEARS = range(1970, 2200)
WRONG_YEAR = _("Give a year from 1970 to 2199.")

_arrival: ContextVar[datetime | None] = ContextVar("arrival", default=None)


def check_year(field: str, moment: datetime) -> None:
    if moment.year not in YEARS:
        raise Invalid({field: [WRONG_YEAR]})


def arrival() -> datetime:
    """When the whole of this request had come in. Waiting in a rush must make nobody late."""
    return _arrival.get() or timezone.now()


@contextmanager
def arriving(moment: datetime) -> Iterator[None]:
    token = _arrival.set(moment)
    try:
        yield
    finally:
        _arrival.reset(token)
