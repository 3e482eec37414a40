from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Conflict
from events.access import Access, Permission
from events.web.api.base import Endpoint, IdField, paged, repeatable
from events.web.api.permissions import allow
from judging.meeting import selectors
from judging.meeting.agenda import Agenda, Item, Opinion
from judging.meeting.services import close_meeting, open_meeting
from judging.models import Meeting
from submissions.api.projects import ProjectEndpoint

FOR_THE_CHAIR = "Null for a judge."


class MeetingSerializer(serializers.Serializer[Meeting]):
    round = IdField("round")
    run = serializers.IntegerField(source="run.number", help_text="The ranking that it shows.")
    opened_at = serializers.DateTimeField()


class PanelMemberSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField(source="__str__")


class OpinionSerializer(serializers.Serializer[Opinion]):
    judge = PanelMemberSerializer(allow_null=True, help_text=FOR_THE_CHAIR)
    is_own = serializers.BooleanField()
    score = serializers.FloatField()
    marks = serializers.CharField(help_text="In words, under the rubric's labels.")
    answers = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Each question that was answered, with its answer.",
    )
    feedback = serializers.CharField()


class AgendaItemSerializer(serializers.Serializer[Item]):
    id = serializers.CharField()
    place = serializers.IntegerField(
        allow_null=True, help_text="Among those that you see. Null with too few reviews."
    )
    title = serializers.CharField()
    summary = serializers.CharField()
    team_name = serializers.CharField(help_text="Empty under blind judging.")
    requested = serializers.ListField(
        child=serializers.CharField(), help_text="What it asks of each budget, with the currency."
    )
    track = serializers.CharField(help_text="Its name.")
    mean = serializers.FloatField(allow_null=True)
    to_discuss = serializers.BooleanField()
    reviewers_disagree = serializers.BooleanField()
    in_doubt_for = serializers.ListField(child=serializers.CharField(), help_text="Prizes' names.")
    must_leave = PanelMemberSerializer(many=True, allow_null=True, help_text=FOR_THE_CHAIR)
    reviews = OpinionSerializer(many=True)


def _open_meeting(access: Access, round_id: str) -> Meeting:
    if not access.manages:
        return selectors.own_meeting(access, round_id)
    if meeting := selectors.meeting(access, round_id):
        return meeting
    raise Conflict(_("This round's panel meeting is not open."), code="meeting_closed")


class RoundMeeting(Endpoint):
    serializer_class = MeetingSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The round's panel meeting, while it is open."""
        return self.one(_open_meeting(self.access, round_id))

    @extend_schema(request=None)
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Rank a closed round, and open the list to its judges. Again, it updates the list."""
        open_meeting(self.access, round_id=round_id)
        return self.get(request, slug, round_id)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str) -> Response:
        """Close the meeting. Judges again see only their own reviews."""
        close_meeting(self.access, round_id=round_id)
        return Response(status=204)


class MeetingAgenda(Endpoint):
    serializer_class = AgendaItemSerializer

    @paged
    @allow(Permission.JUDGE, Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """An open meeting's ranked list, with reviews.

        A judge gets the projects that they reach and have no conflict with.
        """
        agenda = Agenda(self.access, _open_meeting(self.access, round_id))
        items: Any = agenda.items()
        page: Any = self.paginate_queryset(items)
        agenda.unfold(page)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class DiscussedProject(ProjectEndpoint):
    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str, **ids: Any) -> Response:
        """An entry on your list of an open meeting, with every answer."""
        return self.project(selectors.discussed_project(self.access, **ids), judged=True)
