"""A round's floor, for organizers."""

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
from judging.api.fields import AnswersField, MarksField
from judging.floor import selectors
from judging.floor.api.serializers import StandSerializer, text
from judging.floor.api.setup import FloorCountSerializer, counts
from judging.floor.live import floor_status
from judging.floor.models import Tap
from judging.floor.paper import printed_sheets, score_sheets
from judging.floor.services.paper import enter_score_sheet, make_sheets, remove_paper_row
from judging.floor.services.supervision import restore_team, set_on_floor, settle_held
from judging.selectors import rounds
from judging.services.rounds import editable_round


class AbsentTeamSerializer(serializers.Serializer[Any]):
    stand = StandSerializer()
    looks = serializers.IntegerField(help_text="The judges who have seen it.")
    times = serializers.IntegerField()
    last_at = serializers.DateTimeField()
    retry_at = serializers.DateTimeField()


class WalkerSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    name = serializers.CharField()
    at = StandSerializer(allow_null=True)
    seen = serializers.IntegerField()
    heard_at = serializers.DateTimeField()


class ZoneSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    projects = serializers.IntegerField()
    fewest_looks = serializers.IntegerField()
    judges = serializers.IntegerField()
    shared_judges = serializers.IntegerField(help_text="Those who have judged in another zone too.")


class LiveFloorSerializer(serializers.Serializer[Any]):
    at_tables = serializers.BooleanField(source="plan.at_tables")
    baseline = serializers.IntegerField(help_text="The looks that the projects need in all.")
    baseline_in = serializers.IntegerField()
    unseen = serializers.IntegerField(help_text="Projects that no judge has seen.")
    without_table = serializers.IntegerField()
    judging_now = serializers.IntegerField()
    held = serializers.IntegerField()
    absent = AbsentTeamSerializer(many=True)
    zones = ZoneSerializer(many=True)


class SaidSerializer(serializers.Serializer[Any]):
    marks = MarksField(required=False)
    answers = AnswersField(required=False)
    feedback = serializers.CharField(required=False)
    comment = serializers.CharField(required=False)
    previous = serializers.CharField(required=False)
    winner = serializers.CharField(required=False)
    undoes = serializers.CharField(required=False)


class StoredTapSerializer(serializers.ModelSerializer[Tap]):
    judge = IdField("judge")
    project = IdField("project")
    said = SaidSerializer()

    class Meta:
        model = Tap
        fields = [
            "id",
            "key",
            "judge",
            "project",
            "kind",
            "said",
            "status",
            "problem",
            "on_paper",
            "made_at",
            "received_at",
        ]


class HeldDecisionSerializer(serializers.Serializer[Any]):
    taps = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), max_length=500
    )
    accept = serializers.BooleanField(help_text="False declines them.")


class ScoreSheetSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    name = serializers.CharField()
    stands = StandSerializer(many=True)


class PaperRowSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(
        max_length=1000, help_text="Its table, id or title. If pairwise, the better."
    )
    beat = serializers.CharField(
        max_length=1000, required=False, help_text="If pairwise, the other one."
    )
    marks = MarksField(required=False)
    answers = AnswersField(required=False)
    feedback = text("For the team.")


class PaperSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    rows = serializers.ListField(child=PaperRowSerializer(), max_length=200)


class RoundFloor(Endpoint):
    serializer_class = LiveFloorSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """Progress, zones and absent teams, as of now."""
        return self.one(floor_status(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Judge this round at the tables."""
        set_on_floor(self.access, round_id=round_id, on=True)
        return self.get(request, slug, round_id)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str) -> Response:
        """Stop sending judges to tables. Marks that are still on phones will be taken."""
        set_on_floor(self.access, round_id=round_id, on=False)
        return Response(status=204)


class FloorJudges(Endpoint):
    serializer_class = WalkerSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """Where each judge is, those last heard from first."""
        return self.page(floor_status(self.access, rounds.round(self.access, round_id)).judges)


class FloorAbsence(Endpoint):
    serializer_class = AbsentTeamSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str, project_id: str) -> Response:
        """The team is back at its table."""
        restore_team(self.access, round_id=round_id, project_id=project_id)
        return Response(status=204)


class TapFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Tap.Status.choices)
    on_paper = BooleanFilter()
    judge = IdFilter("judge")


class FloorTaps(Endpoint):
    serializer_class = StoredTapSerializer
    filterset_class = TapFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """Everything that phones sent or that was typed in from paper, counted or not."""
        return self.page(selectors.taps(self.access, rounds.round(self.access, round_id)))


class PaperRow(Endpoint):
    serializer_class = StoredTapSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str, tap_id: int) -> Response:
        """Stop a row that was typed in from paper from counting."""
        remove_paper_row(self.access, round_id=round_id, tap_id=tap_id)
        return Response(status=204)


class HeldTaps(Endpoint):
    serializer_class = HeldDecisionSerializer

    @counts
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Accept or decline held taps. Those that are settled already are passed over."""
        return Response({"changed": settle_held(self.access, round_id=round_id, **self.body())})


class ScoreSheets(Endpoint):
    serializer_class = ScoreSheetSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The work that is left, shared among the judges, for printing."""
        return self.page(score_sheets(self.access, rounds.round(self.access, round_id)))

    @paged
    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Make these the sheets that the admin prints, and fills its grid from."""
        make_sheets(self.access, round_id=round_id)
        return self.page(printed_sheets(self.access, rounds.round(self.access, round_id).printout))

    @extend_schema(request=PaperSerializer, responses=FloorCountSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Type in a judge's paper sheet. What it adds is marked `on_paper`."""
        editable_round(self.access, round_id)
        changed = enter_score_sheet(self.access, round_id=round_id, **self.body(PaperSerializer))
        return Response({"changed": changed})
