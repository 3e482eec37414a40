"""The vote's settings and its tally."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint
from events.web.api.permissions import allow
from voting.models import Poll
from voting.selectors.polls import poll_of
from voting.services import polls


class VoteSerializer(serializers.ModelSerializer[Poll]):
    open = serializers.BooleanField(source="is_open", read_only=True)
    cannot_stop = serializers.CharField(read_only=True)
    domains = serializers.CharField(required=False, allow_blank=True, help_text="Between spaces.")

    class Meta:
        model = Poll
        fields = [*polls.SETTINGS, "open", "cannot_stop", "sealed_at"]
        extra_kwargs = {"mode": {"required": False}}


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
