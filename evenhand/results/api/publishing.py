from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.results import checks
from evenhand.results.api.outcome import PrizeOutcomeSerializer
from evenhand.results.api.serializers import (
    AwardSerializer,
    NoticeSerializer,
    PublicationSerializer,
    ReopeningSerializer,
    reason_field,
)
from evenhand.results.release import board
from evenhand.results.selectors import published_results, winners
from evenhand.results.services import publishing
from events.access import Permission
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import allow


class CheckSerializer(NoticeSerializer):
    url = serializers.CharField(help_text="The admin page on which to deal with it.")


class PublishingPreviewSerializer(serializers.Serializer[Any]):
    waiting_for = CheckSerializer(many=True, help_text="Publishing is refused until this is empty.")
    notes = CheckSerializer(many=True)
    needs_reason = serializers.BooleanField(help_text="Whether it corrects what is published.")
    fingerprint = serializers.CharField()
    outcome = PrizeOutcomeSerializer(many=True)


class PublishSerializer(serializers.Serializer[Any]):
    reason = reason_field("Needed for a correction. The results show it.")
    fingerprint = serializers.CharField(
        default="", help_text="The preview's, to refuse if the winners have changed since."
    )


class PublishedSerializer(serializers.Serializer[Any]):
    rounds = PublicationSerializer(many=True, help_text="Each round's newest version.")
    awards = AwardSerializer(many=True)


class EventPublishing(Endpoint):
    serializer_class = PublishingPreviewSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """What publishing would do, and what it waits for."""
        access, release = self.access, board(self.access)
        return self.one(
            {
                "waiting_for": list(checks.blockers(access, release)),
                "notes": list(checks.notes(access, release)),
                "needs_reason": release.needs_reason,
                "fingerprint": release.fingerprint,
                "outcome": release.outcomes,
            }
        )

    @extend_schema(request=PublishSerializer, responses={201: PublishedSerializer})
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Publish every round, every prize and a closed vote, or correct what is published.

        A refusal lists all that it waits for as `waiting_for`.
        """
        publishing.publish(self.access, **self.body(PublishSerializer))
        newest = published_results(self.access).newest().values()
        published = {"rounds": newest, "awards": winners(self.access)}
        return Response(PublishedSerializer(published).data, status=201)


class Publishing(Endpoint):
    serializer_class = PublicationSerializer

    @extend_schema(request=None, responses={201: PublicationSerializer})
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """Publish this run and close its round. Prizes that depend on another round follow it."""
        publication = publishing.publish_round(self.access, round_id=round_id, number=number)
        return self.one(publication, status=201)


class Reopening(Endpoint):
    serializer_class = ReopeningSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Reopen a published round, to change its rules or reviews and publish a new version."""
        publishing.reopen(self.access, round_id=round_id, **self.body())
        return Response(status=204)
