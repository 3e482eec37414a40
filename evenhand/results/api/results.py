from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Invalid
from evenhand.results import selectors
from evenhand.results.models import Publication
from evenhand.results.services import publishing
from events.access import Permission
from events.web.api.base import Endpoint, IdField, csv_download
from events.web.api.permissions import allow
from judging.exports import results_csv
from judging.selectors import runs

ROUND = OpenApiParameter("round", description="By default, the earliest that is published.")
VERSION = OpenApiParameter("version", int, description="By default, the newest.")


class StandingSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    reviews = serializers.IntegerField()
    raw = serializers.FloatField(allow_null=True)
    score = serializers.FloatField(allow_null=True)
    score_low = serializers.FloatField(allow_null=True)
    score_high = serializers.FloatField(allow_null=True)
    rank = serializers.IntegerField(allow_null=True, help_text="Null with too few reviews.")
    rank_low = serializers.IntegerField(allow_null=True)
    rank_high = serializers.IntegerField(allow_null=True)
    p_top = serializers.FloatField(allow_null=True)
    group = serializers.IntegerField(allow_null=True)
    movement = serializers.IntegerField(allow_null=True, help_text="Places gained on the raw mean.")
    reason = serializers.CharField()


class AmendmentSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class AwardSerializer(serializers.Serializer[Any]):
    prize = IdField("prize")
    prize_name = serializers.CharField()
    project = IdField("project")
    title = serializers.CharField()
    shared = serializers.BooleanField()
    reason = serializers.CharField(help_text="Why the organizers chose it out of a tie.")


class PublicationSerializer(serializers.Serializer[Publication]):
    version = serializers.IntegerField(source="number")
    published_at = serializers.DateTimeField()
    round = IdField("round")
    inputs_hash = serializers.CharField(source="run.inputs_hash")
    result_hash = serializers.CharField(source="run.result_hash")
    amendments = AmendmentSerializer(source="round.amendments", many=True)
    awards = serializers.SerializerMethodField()

    @extend_schema_field(AwardSerializer(many=True))
    def get_awards(self, publication: Publication) -> Any:
        awards: Any = publication.awards.select_related("prize", "project").order_by("pk")
        return AwardSerializer(awards, many=True).data


class ResultsSerializer(PublicationSerializer):
    headline = serializers.CharField(help_text="What these scores can and cannot separate.")
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = StandingSerializer(many=True)


class ReopeningSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=1000)


class Published(Endpoint):
    def publication(self) -> Publication:
        asked = map(self.request.query_params.get, ("round", "version"))
        return selectors.pick(list(selectors.publications(self.access)), *asked)


class Results(Published):
    serializer_class = StandingSerializer

    @extend_schema(
        parameters=[ROUND, VERSION, OpenApiParameter("track"), OpenApiParameter("page", int)],
        responses=ResultsSerializer,
    )
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The published ranking, with its uncertainty and its awards."""
        publication, track_id = self.publication(), request.query_params.get("track") or None
        ranking = runs.documents(publication.run).report
        if track_id and track_id not in ranking["tracks"]:
            raise Invalid({"track": ["These results have no such track."]})
        standings = runs.standings(self.access, publication.run, track_id)
        about = PublicationSerializer(publication).data
        return Response({**about, "headline": standings.headline, **self.page(standings.rows).data})


class ResultsCsv(Published):
    @extend_schema(parameters=[ROUND, VERSION])
    @csv_download
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The published ranking as a spreadsheet."""
        return results_csv(self.access, self.publication().run)


class Publishing(Endpoint):
    serializer_class = PublicationSerializer

    @extend_schema(request=None, responses={201: PublicationSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """Publish this run and close its round."""
        publication = publishing.publish(self.access, round_id=round_id, number=number)
        return self.one(publication, status=201)


class Reopening(Endpoint):
    serializer_class = ReopeningSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Reopen a published round. Publishing it again makes a new version."""
        publishing.reopen(self.access, round_id=round_id, **self.body())
        return Response(status=204)
