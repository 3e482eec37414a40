from django.db.models import QuerySet

from evenhand.core.job_progress import read_progress
from evenhand.portal.arrivals.models import Arrival
from events.access import Access, May
from events.selectors import by_id


def arrivals(access: Access) -> QuerySet[Arrival]:
    access.require(May.MANAGE)
    return access.event.arrivals.defer("source")


def arrival(access: Access, import_id: str) -> Arrival:
    return by_id(arrivals(access), import_id)


def progress_of(arrival: Arrival) -> int:
    return read_progress(arrival.job_name) if arrival.is_busy else 100
