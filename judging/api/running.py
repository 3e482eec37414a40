"""Running a round: judges, conflicts, assignment, focus and the dashboard."""

from dataclasses import asdict
from typing import Any

from django.forms import FloatField
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import May
from events.api.base import CountSerializer, Endpoint, IdField, filtered, id_of, paged
from events.api.permissions import allow
from events.api.typed import schema_of
from judging.api.answers import Relieved, RoundFigures
from judging.engine.allocation.planner import EventPlan
from judging.models import ConflictOfInterest
from judging.planner import PlannerForm, plan
from judging.selectors import conflicts, rounds
from judging.selectors.overview import figures
from judging.services import assignments, panel
from judging.services.conflicts import forget_conflict, settle_conflict
from judging.services.focus import send_focus_batch
from judging.services.rounds import editable_round
from judging.workload import Workload


class PairSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    project = serializers.CharField()


class PairsSerializer(serializers.Serializer[Any]):
    pairs = PairSerializer(many=True)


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


class Assignments(Endpoint):
    serializer_class = PlanSerializer

    @allow(May.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """What assigning would do."""
        workload = Workload(rounds.round(self.access, round_id))
        return self.one(assignments.preview_assignments(self.access, workload))

    @extend_schema(request=None)
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Top every project up to the round's number of reviews."""
        return self.one(assignments.assign_reviews(self.access, round_id=round_id))

    @extend_schema(request=PairsSerializer, responses=CountSerializer)
    @allow(May.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Assign these pairs by hand, all or none."""
        editable_round(self.access, round_id)
        pairs = [(pair["judge"], pair["project"]) for pair in self.body(PairsSerializer)["pairs"]]
        return Response(
            {"count": assignments.assign_by_hand(self.access, round_id=round_id, pairs=pairs)}
        )


class Assignment(Endpoint):
    serializer_class = CountSerializer

    @allow(May.MANAGE)
    def delete(self, request: Request, slug: str, **ids: str) -> Response:
        """Take back an assignment that has not been begun."""
        assignments.unassign(self.access, **ids)
        return Response(status=204)


class Relief(Endpoint):
    @extend_schema(request=None, responses={200: schema_of(Relieved)})
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, **ids: str) -> Response:
        """Hand a judge's open reviews to others."""
        moved, staying = assignments.relieve_judge(self.access, **ids)
        return Response({"moved": moved, "staying": staying})


class Focus(Endpoint):
    @extend_schema(request=None, responses={200: CountSerializer, 202: CountSerializer})
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Send the next batch of focus reviews. A large round answers 202, and a job does it."""
        count = send_focus_batch(self.access, round_id=round_id)
        return Response({"count": count}, status=202 if count is None else 200)


class Reminders(Endpoint):
    @extend_schema(request=None, responses=CountSerializer)
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Mail the judges who have work left."""
        return Response({"count": panel.remind_judges(self.access, round_id=round_id)})


class Dashboard(Endpoint):
    @extend_schema(responses={200: schema_of(RoundFigures)})
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """How far judging has come, who is behind, and which prizes are settled."""
        shown = figures(self.access, rounds.round(self.access, round_id))
        judges = [{**vars(row), "judge": row.judge.external_id} for row in shown["judges"]]
        plain = {name: asdict(shown[name]) for name in ("progress", "focus")}
        short = [vars(row) for row in shown["under_reviewed"]]
        return Response({**shown, **plain, "judges": judges, "under_reviewed": short})


class ConflictList(Endpoint):
    serializer_class = ConflictSerializer

    @paged
    @filtered(judge=id_of("judge"), team=id_of("team"), cleared=serializers.BooleanField())
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Conflicts of interest that have been declared or cleared."""
        return self.page(conflicts.conflicts(self.access))

    @extend_schema(request=NewConflictSerializer, responses={201: ConflictSerializer})
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Declare a conflict between a judge and a team, or clear a detected one."""
        return self.one(
            settle_conflict(self.access, **self.body(NewConflictSerializer)), status=201
        )


class ConflictDetail(Endpoint):
    serializer_class = ConflictSerializer

    @allow(May.MANAGE)
    def delete(self, request: Request, slug: str, conflict_id: str) -> Response:
        """Forget what was said about this judge and team."""
        forget_conflict(self.access, conflict_id=conflict_id)
        return Response(status=204)


class DetectedConflicts(Endpoint):
    serializer_class = DetectedSerializer

    @paged
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Likely conflicts. They bar assignment until they are cleared."""
        return self.page(conflicts.detected_conflicts(self.access))


plans = extend_schema(
    parameters=[
        OpenApiParameter(name, float if isinstance(field, FloatField) else int, required=True)
        for name, field in PlannerForm.base_fields.items()
    ],
    responses={200: schema_of(EventPlan)},
)


class Planner(Endpoint):
    @plans
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """As `manage.py plan_event --format json`."""
        return Response(plan(request.query_params))
