"""The vote's settings and its tally."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, IdField
from events.web.api.permissions import allow
from voting.models import Poll, Win
from voting.selectors.polls import poll_of
from voting.selectors.tally import tally_for
from voting.services import polls
from voting.services.publishing import publish_tally


class VoteSerializer(serializers.ModelSerializer[Poll]):
    open = serializers.BooleanField(source="is_open", read_only=True)
    cannot_stop = serializers.CharField(read_only=True)
    domains = serializers.CharField(required=False, allow_blank=True, help_text="Between spaces.")

    class Meta:
        model = Poll
        fields = [*polls.SETTINGS, "open", "cannot_stop", "sealed_at"]
        extra_kwargs = {"mode": {"required": False}}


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
        write_only=True, default=False, help_text="Share a prize where a lead could be chance."
    )
    reason = serializers.CharField(required=False, help_text="Needed for a correction.")
    version = serializers.IntegerField(source="number", read_only=True)
    published_at = serializers.DateTimeField(read_only=True)


class Vote(Endpoint):
    serializer_class = VoteSerializer

    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The community vote's rules and times."""
        return self.one(poll_of(self.access))

    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str) -> Response:
        """Set up the vote. If there is one, fields left out stay as they are."""
        return self.one(polls.set_up_poll(self.access, changes=self.body()))

    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the vote."""
        poll_of(self.access)
        return self.put(request, slug)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str) -> Response:
        """Remove a vote in which nobody has voted."""
        polls.remove_poll(self.access)
        return Response(status=204)


class VoteClosing(Endpoint):
    serializer_class = VoteSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Close the vote now, by the portal's clock, if it is open."""
        return self.one(polls.close_poll(self.access))


class VoteTally(Endpoint):
    serializer_class = TallyRowSerializer

    @extend_schema(parameters=[OpenApiParameter("page", int)], responses=TallySerializer)
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """For organizers the count as it stands, and for others the published one, if any."""
        tally = tally_for(self.access)
        return Response({**TallyHeadSerializer(tally).data, **self.page(tally.standings).data})


class VotePublishing(Endpoint):
    serializer_class = VotePublicationSerializer

    @extend_schema(responses={201: VotePublicationSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Seal a closed vote's ballots, and publish its tally and people's-choice prizes."""
        return self.one(publish_tally(self.access, **self.body()), status=201)
