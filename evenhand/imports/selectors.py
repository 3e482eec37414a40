from django.db.models import QuerySet

from evenhand.core.progress import read_progress
from evenhand.imports.models import Arrival
from events.access import Access, Permission
from events.selectors import by_id


def arrivals(access: Access) -> QuerySet[Arrival]:
    access.require(Permission.MANAGE)
    return access.event.arrivals.defer("source")


def arrival(access: Access, import_id: str) -> Arrival:
    return by_id(arrivals(access), import_id)


def progress_of(arrival: Arrival) -> int:
    return read_progress(arrival.job_name) if arrival.is_busy else 100
