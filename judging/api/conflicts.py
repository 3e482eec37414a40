from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.filters import BooleanFilter, IdFilter
from events.web.api.permissions import allow
from judging.models import ConflictOfInterest
from judging.selectors import conflicts
from judging.services.conflicts import forget_conflict, settle_conflict


class DetectedSerializer(serializers.Serializer[Any]):
    judge = IdField("judge")
    team = IdField("team")
    reason = serializers.CharField()


class ConflictSerializer(DetectedSerializer):
    id = IdField()
    cleared = serializers.BooleanField()


class NewConflictSerializer(serializers.Serializer[ConflictOfInterest]):
    judge = serializers.CharField(source="judge_id")
    team = serializers.CharField(source="team_id")
    cleared = serializers.BooleanField(default=False, help_text="True says that there is none.")
    reason = serializers.CharField(max_length=1000, allow_blank=True, default="")


class ConflictFilter(filters.FilterSet):
    judge = IdFilter("judge")
    team = IdFilter("team")
    cleared = BooleanFilter()


class ConflictList(Endpoint):
    serializer_class = ConflictSerializer
    filterset_class = ConflictFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Conflicts of interest that have been declared or cleared."""
        return self.page(conflicts.conflicts(self.access))

    @extend_schema(request=NewConflictSerializer, responses={201: ConflictSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Declare a conflict between a judge and a team, or clear a detected one."""
        return self.one(
            settle_conflict(self.access, **self.body(NewConflictSerializer)), status=201
        )


class ConflictDetail(Endpoint):
    serializer_class = ConflictSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, conflict_id: str) -> Response:
        """Forget what was said about this judge and team."""
        forget_conflict(self.access, conflict_id=conflict_id)
        return Response(status=204)


class DetectedConflicts(Endpoint):
    serializer_class = DetectedSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Likely conflicts. They bar assignment until they are cleared."""
        return self.page(conflicts.detected_conflicts(self.access))
