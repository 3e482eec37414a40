from django.db.models import QuerySet

from evenhand.core.errors import Forbidden
from events.access import Access, Permission
from judging.access import discussed_projects, rounds_of
from judging.models import Meeting
from judging.selectors import rounds
from submissions.models import Project


def own_meetings(access: Access) -> QuerySet[Meeting]:
    """Return the open meetings of the rounds that the judge is on."""
    return _meetings().filter(round__in=rounds_of(access.member(Permission.JUDGE).pk))


def own_meeting(access: Access, round_id: str) -> Meeting:
    """Return a judge's meeting. A closed one is refused like one that is not theirs."""
    for found in own_meetings(access).filter(round__external_id=round_id):
        return found
    raise Forbidden


def discussed_project(access: Access, round_id: str, project_id: str) -> Project:
    """Return a project that an open meeting shows the judge."""
    shown = _shown(access, own_meeting(access, round_id))
    for project in shown.filter(external_id=project_id).select_related("version", "team", "track"):
        return project
    raise Forbidden


def is_discussed(access: Access, project: Project) -> bool:
    return any(_shown(access, own).filter(pk=project.pk).exists() for own in own_meetings(access))


def meeting(access: Access, round_id: str) -> Meeting | None:
    """Return the round's meeting, if it is open."""
    access.require(Permission.MANAGE)
    return _meetings().filter(round=rounds.round(access, round_id)).first()


def _shown(access: Access, own: Meeting) -> QuerySet[Project]:
    return discussed_projects(access.member(Permission.JUDGE).pk, own.round)


def _meetings() -> QuerySet[Meeting]:
    meetings = Meeting.objects.select_related("round__event", "round__rubric", "run")
    return meetings.defer("run__inputs", "run__result").order_by("round")
