from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.models import max_length
from events.access import Permission
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.filters import IdFilter
from events.web.api.permissions import allow
from submissions.models import Ruling
from submissions.selectors import eligibility
from submissions.services.eligibility import create_ruling, reverse_ruling


class CaseSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(source="project.id")
    earlier = serializers.CharField(
        source="earlier.id", allow_null=True, help_text="The entry that it may repeat."
    )
    reasons = serializers.ListField(child=serializers.CharField())


class RulingSerializer(serializers.Serializer[Ruling]):
    id = IdField()
    project = IdField("project")
    kind = serializers.ChoiceField(Ruling.Kind.choices)
    other = IdField("other")
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewRulingSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(source="project_id")
    kind = serializers.ChoiceField(Ruling.Kind.choices)
    other = serializers.CharField(source="other_id", required=False, help_text="For a pair.")
    reason = serializers.CharField(
        max_length=max_length(Ruling, "reason"), help_text="The team sees this."
    )


class CaseList(Endpoint):
    serializer_class = CaseSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Likely duplicates and incomplete entries that nobody has ruled on."""
        return self.page(eligibility.open_cases(self.access))


class RulingFilter(filters.FilterSet):
    project = IdFilter("project")
    kind = filters.ChoiceFilter(choices=Ruling.Kind.choices)


class RulingList(Endpoint):
    serializer_class = RulingSerializer
    filterset_class = RulingFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Rulings on eligibility, newest first."""
        return self.page(eligibility.rulings(self.access))

    @extend_schema(request=NewRulingSerializer, responses={201: RulingSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Keep, merge, withdraw or disqualify an entry."""
        return self.one(create_ruling(self.access, **self.body(NewRulingSerializer)), status=201)


class RulingDetail(Endpoint):
    serializer_class = RulingSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, ruling_id: str) -> Response:
        """Reverse the ruling."""
        reverse_ruling(self.access, ruling_id=ruling_id)
        return Response(status=204)
