"""The organizers' side of a pairwise round. Judges compare through the floor's operations."""

from typing import Any

from django.http import StreamingHttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, IdField, csv_download, paged
from events.web.api.filters import IdFilter
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from judging.api.responses import RoundOutlook
from judging.models import Comparison, ExcludedSpan
from judging.pairwise import selectors, spans
from judging.pairwise.counting import ComparisonStatus
from judging.selectors import rounds
from judging.selectors.overview import pairwise_figures
from judging.services.rounds import editable_round


class ComparisonSerializer(serializers.Serializer[Comparison]):
    judge = serializers.CharField(source="judge__external_id")
    winner = serializers.CharField(source="winner__external_id")
    loser = serializers.CharField(source="loser__external_id")
    winner_version = serializers.IntegerField(source="winner_version__number")
    loser_version = serializers.IntegerField(source="loser_version__number")
    made_at = serializers.DateTimeField(allow_null=True)
    weight = serializers.FloatField(help_text="Below 1 for a pair out of an imported list.")
    on_paper = serializers.BooleanField()
    imported = serializers.BooleanField()
    standing = serializers.ChoiceField(
        ComparisonStatus.choices, help_text="Whether it counts, or why not."
    )


class SpanSerializer(serializers.Serializer[ExcludedSpan]):
    id = IdField()
    judge = IdField("judge")
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewSpanSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField(source="judge_id", required=False, help_text="Omit for all.")
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField(help_text="A comparison made at this instant counts.")
    reason = serializers.CharField(max_length=1000)


class JudgeActivitySerializer(serializers.Serializer[Any]):
    judge = IdField("judge")
    comparisons = serializers.IntegerField()
    left_out = serializers.IntegerField(help_text="How many of them do not count.")
    last_at = serializers.DateTimeField(allow_null=True)


class ExposureSerializer(serializers.Serializer[Any]):
    project = serializers.CharField()
    judges = serializers.IntegerField()


class HasteSerializer(serializers.Serializer[Any]):
    judge = IdField("judge")
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    comparisons = serializers.IntegerField()
    seconds_each = serializers.FloatField()


@extend_schema_field(schema_of(RoundOutlook))
class ProspectsField(serializers.JSONField):
    pass


class ActivitySerializer(serializers.Serializer[Any]):
    projects = serializers.IntegerField()
    comparisons = serializers.IntegerField(help_text="Those that count.")
    left_out = serializers.IntegerField()
    judges = JudgeActivitySerializer(many=True)
    under_seen = ExposureSerializer(many=True, help_text="Short of `reviews_per_project` judges.")
    bursts = HasteSerializer(many=True, help_text="Implausibly fast voting that still counts.")
    prospects = ProspectsField()


class RoundActivity(Endpoint):
    serializer_class = ActivitySerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """A pairwise round's dashboard."""
        shown = pairwise_figures(self.access, rounds.round(self.access, round_id))
        return self.one(vars(shown["activity"]) | shown)


class ComparisonFilter(filters.FilterSet):
    judge = IdFilter("judge")
    standing = filters.ChoiceFilter(choices=ComparisonStatus.choices)


class ComparisonList(Endpoint):
    serializer_class = ComparisonSerializer
    filterset_class = ComparisonFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """Every comparison, in the order of arrival."""
        rows = selectors.comparisons(self.access, rounds.round(self.access, round_id))
        columns = [str(field.source) for field in ComparisonSerializer().fields.values()]
        return self.page(rows.values(*columns))


class ComparisonsCsv(Endpoint):
    @csv_download
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> StreamingHttpResponse:
        """Every comparison, as a spreadsheet."""
        return selectors.comparisons_csv(self.access, rounds.round(self.access, round_id))


class SpanList(Endpoint):
    serializer_class = SpanSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The spans of time whose comparisons do not count."""
        return self.page(selectors.excluded_spans(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=NewSpanSerializer, responses={201: SpanSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Rank without the comparisons made between two times."""
        editable_round(self.access, round_id)
        body = self.body(NewSpanSerializer)
        return self.one(spans.exclude_span(self.access, round_id=round_id, **body), status=201)


class SpanDetail(Endpoint):
    serializer_class = SpanSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, **ids: str) -> Response:
        """Count the span's comparisons again."""
        spans.restore_span(self.access, **ids)
        return Response(status=204)
