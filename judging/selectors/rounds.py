from django.db.models import QuerySet

from evenhand.core.errors import Forbidden
from evenhand.core.prepared import prepared
from events.access import Access, Permission
from events.selectors import by_id
from judging.models import Exclusion, Round


def rounds(access: Access) -> QuerySet[Round]:
    """Return the event's rounds. Their windows and rubrics are as public as the event."""
    access.require(Permission.VIEW)
    return access.event.rounds.select_related("rubric")


def listed(access: Access) -> list[Round]:
    """Return `rounds` by a prepared query, for the pages that everybody opens."""
    access.require(Permission.VIEW)
    found = _rounds(access.event.pk)
    for round in found:
        round.event = access.event
    return found


def round(access: Access, round_id: str) -> Round:
    if access.manages:
        return by_id(rounds(access), round_id)
    for found in rounds(access).filter(external_id=round_id):
        return found
    raise Forbidden


def exclusions(access: Access, round: Round) -> QuerySet[Exclusion]:
    access.require(Permission.MANAGE)
    return round.exclusions.select_related("judge", "project__version")


@prepared
def _rounds(event_id: int) -> QuerySet[Round]:
    return Round.objects.filter(event=event_id).select_related("rubric")
