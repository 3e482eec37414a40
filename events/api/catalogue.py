from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.models import Prize, Sponsor, Track
from events.services.catalogue import PRIZES, SPONSORS, TRACKS, Catalogue
from events.services.levels import add_levels
from events.web.api.base import CountSerializer, Endpoint, IdField, creates, paged
from events.web.api.permissions import allow


class CatalogueList(Endpoint):
    catalogue: Catalogue[Any]

    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.catalogue.rows(self.access))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Add one. Its name must be new to the event."""
        return self.one(self.catalogue.add(self.access, values=self.body()), status=201)


class CatalogueDetail(Endpoint):
    catalogue: Catalogue[Any]

    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str, row_id: str) -> Response:
        """Change one."""
        return self.one(self.catalogue.change(self.access, row_id=row_id, changes=self.body()))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, row_id: str) -> Response:
        """Remove one, unless it is in use."""
        self.catalogue.remove(self.access, row_id=row_id)
        return Response(status=204)


class TrackSerializer(serializers.ModelSerializer[Track]):
    id = IdField()

    class Meta:
        model = Track
        fields = ["id", "name"]


class TrackReference(serializers.CharField):
    def to_representation(self, track: Any) -> str:
        return str(track.external_id)


class PrizeSerializer(serializers.ModelSerializer[Prize]):
    id = IdField()
    track = TrackReference(required=False, allow_null=True)

    class Meta:
        model = Prize
        fields = [
            "id",
            "name",
            "description",
            "kind",
            "track",
            "places",
            "min_score",
            "decided_by",
            "is_place",
            "sponsor",
            "value",
        ]


class SponsorSerializer(serializers.ModelSerializer[Sponsor]):
    id = IdField()

    class Meta:
        model = Sponsor
        fields = ["id", "name", "website", "logo_url"]


class LevelSerializer(serializers.ModelSerializer[Prize]):
    class Meta:
        model = Prize
        fields = ["name", "description", "places", "min_score"]


class LevelsSerializer(serializers.Serializer[Any]):
    levels = LevelSerializer(many=True, max_length=20, help_text="The best first.")  # type: ignore[call-arg]
    in_each_track = serializers.BooleanField(default=False)


class Levels(Endpoint):
    serializer_class = LevelsSerializer

    @extend_schema(responses={201: CountSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Add ordered levels, such as medals, as prizes of which no project takes two."""
        return Response({"count": len(add_levels(self.access, **self.body()))}, status=201)


class TrackList(CatalogueList):
    """The event's tracks. A judge sees only the projects in theirs."""

    catalogue, serializer_class = TRACKS, TrackSerializer


class TrackDetail(CatalogueDetail):
    catalogue, serializer_class = TRACKS, TrackSerializer


class PrizeList(CatalogueList):
    """The event's prizes."""

    catalogue, serializer_class = PRIZES, PrizeSerializer


class PrizeDetail(CatalogueDetail):
    catalogue, serializer_class = PRIZES, PrizeSerializer


class SponsorList(CatalogueList):
    """Those whom the event's page thanks."""

    catalogue, serializer_class = SPONSORS, SponsorSerializer


class SponsorDetail(CatalogueDetail):
    catalogue, serializer_class = SPONSORS, SponsorSerializer
