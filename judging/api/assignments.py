"""Running a round: judges, conflicts, assignment, focus and the dashboard."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import CountSerializer, Endpoint
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from judging.api.responses import Relieved
from judging.selectors import rounds
from judging.services import assignments
from judging.services.rounds import editable_round
from judging.workload import Workload


class PairSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    project = serializers.CharField()


class PairsSerializer(serializers.Serializer[Any]):
    pairs = serializers.ListField(child=PairSerializer(), max_length=30_000)


class ShortfallSerializer(serializers.Serializer[Any]):
    missing = serializers.IntegerField()
    cause = serializers.CharField(help_text="no-judges, too-few-judges, conflicts or capacity.")


class PlanSerializer(serializers.Serializer[Any]):
    pairs = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="[judge, project]"
    )
    short = serializers.DictField(child=ShortfallSerializer(), help_text="By project.")
    loads = serializers.DictField(child=serializers.IntegerField(), help_text="By judge.")
    groups = serializers.ListField(child=serializers.IntegerField(), help_text="Linked by judges.")


class Assignments(Endpoint):
    serializer_class = PlanSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """What assigning would do."""
        workload = Workload(rounds.round(self.access, round_id))
        return self.one(assignments.preview_assignments(self.access, workload))

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Top every project up to the round's number of reviews."""
        return self.one(assignments.assign_reviews(self.access, round_id=round_id))

    @extend_schema(request=PairsSerializer, responses=CountSerializer)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Assign these pairs by hand, all or none."""
        editable_round(self.access, round_id)
        pairs = [(pair["judge"], pair["project"]) for pair in self.body(PairsSerializer)["pairs"]]
        return Response(
            {"count": assignments.assign_by_hand(self.access, round_id=round_id, pairs=pairs)}
        )


class Assignment(Endpoint):
    serializer_class = CountSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, **ids: str) -> Response:
        """Take back an assignment that has not been begun."""
        assignments.unassign(self.access, **ids)
        return Response(status=204)


class Relief(Endpoint):
    @extend_schema(request=None, responses={200: schema_of(Relieved)})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, **ids: str) -> Response:
        """Hand a judge's open reviews to others."""
        moved, staying = assignments.relieve_judge(self.access, **ids)
        return Response({"moved": moved, "staying": staying})

    @extend_schema(request=None, responses={204: None})
    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, **ids: str) -> Response:
        """Give them back, with their drafts. A stand-in keeps only what they have begun."""
        assignments.give_back_reviews(self.access, **ids)
        return Response(status=204)
