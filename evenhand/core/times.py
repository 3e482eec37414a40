from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid

# Python cannot move a time near the year 1 or 9999 into another zone, so no page could show it.
YEARS = range(1970, 2200)
WRONG_YEAR = _("Give a year from 1970 to 2199.")

_request_time: ContextVar[datetime | None] = ContextVar("request_time", default=None)


def check_year(field: str, moment: datetime) -> None:
    if moment.year not in YEARS:
        raise Invalid({field: [WRONG_YEAR]})


def request_time() -> datetime:
    """Return when the request had fully arrived, so that queueing makes nobody late."""
    return _request_time.get() or timezone.now()


@contextmanager
def override_request_time(moment: datetime) -> Iterator[None]:
    token = _request_time.set(moment)
    try:
        yield
    finally:
        _request_time.reset(token)


def format_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
