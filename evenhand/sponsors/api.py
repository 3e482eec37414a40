from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.models import max_length
from evenhand.results.models import MAX_WINNERS
from evenhand.sponsors import selectors, services
from evenhand.sponsors.links import open_link, sponsor_url
from evenhand.sponsors.models import SponsorLink, SponsorNote
from events.access import Permission
from events.web.api.base import CountSerializer, Endpoint, IdField, paged
from events.web.api.permissions import Caller, allow


class SponsorLinkSerializer(serializers.Serializer[SponsorLink]):
    prize = IdField("prize")
    url = serializers.SerializerMethodField(help_text="Null for a token that only reads.")
    token = serializers.SerializerMethodField(help_text="For the operations under /sponsors.")

    def get_url(self, link: SponsorLink) -> str | None:
        return None if self.context["view"].access.by_read_token else sponsor_url(link)

    def get_token(self, link: SponsorLink) -> str | None:
        return (url := self.get_url(link)) and url.split("/")[-2]


class SponsorChoiceSerializer(serializers.Serializer[Any]):
    winners = serializers.ListField(
        child=serializers.CharField(),
        max_length=MAX_WINNERS,
        help_text="One for each of the prize's places. None takes the choice back.",
    )
    reserves = serializers.ListField(
        child=serializers.CharField(), max_length=services.RESERVES, default=list
    )


class SponsorshipSerializer(serializers.Serializer[Any]):
    event = serializers.CharField(help_text="Its name.")
    prize_name = serializers.CharField()
    places = serializers.IntegerField()
    choice = SponsorChoiceSerializer(allow_null=True)


class SponsorNoteSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(allow_blank=True, max_length=max_length(SponsorNote, "text"))


class SponsorEntrantSerializer(SponsorNoteSerializer):
    id = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    table = serializers.CharField()
    zone = serializers.CharField()
    team = serializers.CharField(help_text="Its name. Empty while judging is blind.")


class SponsorLinks(Endpoint):
    serializer_class = SponsorLinkSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """The links on which sponsors choose their prizes' winners."""
        return self.page(selectors.sponsor_links(self.access))

    @extend_schema(request=None, responses=CountSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Make a link for every opt-in or sponsored prize that has no link and no round."""
        return Response({"count": services.make_links(self.access)})


class PrizeSponsorLink(Endpoint):
    serializer_class = SponsorLinkSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, prize_id: str) -> Response:
        """Hand a prize to its sponsor. A new link cancels the one before, and keeps the notes."""
        return self.one(services.make_link(self.access, prize_id=prize_id))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, prize_id: str) -> Response:
        """Remove the link and its notes."""
        services.remove_link(self.access, prize_id=prize_id)
        return Response(status=204)


class Sponsorship(Endpoint):
    serializer_class = SponsorshipSerializer

    @allow(Caller.ANYONE)
    def get(self, request: Request, token: str) -> Response:
        """The prize that a sponsor's link is for, and their choice so far."""
        link = open_link(token)
        about = {"event": link.event, "prize_name": link.prize, "places": link.prize.places}
        return self.one(about | {"choice": selectors.own_choice(link)})


class SponsorEntrants(Endpoint):
    serializer_class = SponsorEntrantSerializer

    @paged
    @allow(Caller.ANYONE)
    def get(self, request: Request, token: str) -> Response:
        """The prize's entrants, in the order of their tables."""
        return self.page(selectors.stands(open_link(token)))


class SponsorEntrantNote(Endpoint):
    serializer_class = SponsorNoteSerializer

    @extend_schema(responses={204: None})
    @allow(Caller.ANYONE)
    def put(self, request: Request, token: str, project_id: str) -> Response:
        """Keep a note on an entrant."""
        services.save_notes(open_link(token), notes={project_id: self.body()["note"]})
        return Response(status=204)


class SponsorChoice(Endpoint):
    serializer_class = SponsorChoiceSerializer

    @extend_schema(responses={204: None})
    @allow(Caller.ANYONE)
    def put(self, request: Request, token: str) -> Response:
        """Choose the winners and reserves, until the organizers overrule or publish that."""
        services.choose(open_link(token), **self.body())
        return Response(status=204)
