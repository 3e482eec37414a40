from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, csv_download, paged, repeatable
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from judging.engine.pairwise import AnyReport
from judging.exports import results_csv
from judging.models import RankingRun
from judging.selectors import rounds, runs
from judging.services.runs import rank_round


class RunSerializer(serializers.Serializer[RankingRun]):
    number = serializers.IntegerField()
    state = serializers.CharField(help_text="pending, done or failed.")
    created_at = serializers.DateTimeField()
    inputs_hash = serializers.CharField()
    result_hash = serializers.CharField(allow_blank=True)


class RunDetailSerializer(RunSerializer):
    current = serializers.SerializerMethodField(help_text="False once its inputs have changed.")
    report = serializers.SerializerMethodField(help_text="As `manage.py rank --format json`.")

    def get_current(self, run: RankingRun) -> bool:
        return runs.looks_current(run)

    @extend_schema_field(schema_of(AnyReport | None))
    def get_report(self, run: RankingRun) -> Any:
        return runs.documents(run).report if run.is_done else None


class RunList(Endpoint):
    serializer_class = RunSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The round's rankings, newest first."""
        return self.page(runs.runs(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=None, responses={201: RunSerializer, 202: RunSerializer})
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Rank the scores as they are now. A large round answers 202: poll the run."""
        run = rank_round(self.access, round_id=round_id)
        return self.one(run, status=201 if run.is_done else 202)


class RunDetail(Endpoint):
    serializer_class = RunDetailSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """One ranking, with its whole report."""
        return self.one(runs.run(self.access, round_id, number))


class RunCsv(Endpoint):
    @csv_download
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str, number: int) -> StreamingHttpResponse:
        """One ranking as a spreadsheet."""
        run = runs.finished_run(self.access, round_id, number)
        return results_csv(self.access, runs.standings(self.access, run))


class RunMethods(Endpoint):
    @extend_schema(responses=dict.fromkeys([200, 202], schema_of(runs.Comparison)))
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """The run's inputs ranked by every method: rows by method name. Ask again after a 202."""
        run = runs.finished_run(self.access, round_id, number)
        compared = runs.methods_compared(self.access, run)
        return Response(compared or {}, status=200 if compared else 202)
