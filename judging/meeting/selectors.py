from django.db.models import QuerySet

from evenhand.core.errors import Forbidden
from events.access import Access, Permission
from judging.access import rounds_of
from judging.models import Meeting
from judging.selectors import rounds


def own_meetings(access: Access) -> QuerySet[Meeting]:
    """Return the open meetings of the rounds that the judge is on."""
    return _meetings().filter(round__in=rounds_of(access.member(Permission.JUDGE).pk))


def own_meeting(access: Access, round_id: str) -> Meeting:
    """Return a judge's meeting. A closed one is refused like one that is not theirs."""
    for found in own_meetings(access).filter(round__external_id=round_id):
        return found
    raise Forbidden


def meeting(access: Access, round_id: str) -> Meeting | None:
    """Return the round's meeting, if it is open."""
    access.require(Permission.MANAGE)
    return _meetings().filter(round=rounds.round(access, round_id)).first()


def _meetings() -> QuerySet[Meeting]:
    meetings = Meeting.objects.select_related("round__event", "round__rubric", "run")
    return meetings.defer("run__inputs", "run__result").order_by("round")
