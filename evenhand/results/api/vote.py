"""The community vote's tally, with the prizes that the event's outcome gives by it."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.results.release import vote_release
from evenhand.results.services.publishing import publish_vote
from events.access import Permission
from events.web.api.base import Endpoint, IdField
from events.web.api.permissions import allow
from voting.models import Win
from voting.selectors.polls import poll_of
from voting.selectors.tally import tally_for
from voting.services.polls import set_sharing


class TallyRowSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    id = serializers.CharField()
    title = serializers.CharField()
    votes = serializers.IntegerField()
    voters = serializers.IntegerField()
    lead = serializers.IntegerField(help_text="Over the next project.")
    margin = serializers.IntegerField(help_text="The largest lead that chance would explain.")
    clear = serializers.BooleanField(help_text="Whether the lead is larger than that.")


class WinSerializer(serializers.Serializer[Win]):
    prize = IdField("prize")
    prize_name = serializers.CharField()
    project = IdField("project")
    title = serializers.CharField()
    shared = serializers.BooleanField()
    narrow = serializers.BooleanField(help_text="Its lead over the first loser could be chance.")


class TallyHeadSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        source="published.number", allow_null=True, help_text="Null for the count as it stands."
    )
    headline = serializers.CharField()
    ballots = serializers.IntegerField()
    voided = serializers.IntegerField()
    awards = WinSerializer(source="wins", many=True)


class TallySerializer(TallyHeadSerializer):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = TallyRowSerializer(many=True)


class VotePublicationSerializer(serializers.Serializer[Any]):
    share_narrow = serializers.BooleanField(
        write_only=True,
        required=False,
        help_text="Share a prize where a lead could be chance. The choice is kept.",
    )
    reason = serializers.CharField(required=False, help_text="Needed for a correction.")
    version = serializers.IntegerField(source="number", read_only=True)
    published_at = serializers.DateTimeField(read_only=True)


class VoteSharingSerializer(serializers.Serializer[Any]):
    share_narrow = serializers.BooleanField()


class VoteTally(Endpoint):
    serializer_class = TallyRowSerializer

    @extend_schema(parameters=[OpenApiParameter("page", int)], responses=TallySerializer)
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """For organizers the count as it stands, and for others the published one, if any."""
        access = self.access
        live = vote_release(access, poll_of(access), live=True).tally if access.manages else None
        tally = live or tally_for(access)
        return Response({**TallyHeadSerializer(tally).data, **self.page(tally.standings).data})


class VoteSharing(Endpoint):
    serializer_class = VoteSharingSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str) -> Response:
        """Say whether the vote's prizes are shared where a lead could be chance."""
        set_sharing(self.access, **self.body())
        return Response(status=204)


class VotePublishing(Endpoint):
    serializer_class = VotePublicationSerializer

    @extend_schema(responses={201: VotePublicationSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Seal a closed vote's ballots, and publish its tally and people's-choice prizes."""
        return self.one(publish_vote(self.access, **self.body()), status=201)
