"""Walk-in judges: the code that organizers show, and what it gives."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.models import max_length
from events.access import Permission
from events.models import Person
from events.web.api.base import Endpoint, IdField, paged, repeatable
from events.web.api.permissions import Caller, allow
from judging.floor.api.setup import BadgeSerializer
from judging.floor.badges import badge_url
from judging.floor.selectors import guests
from judging.floor.services import walk_ins
from judging.floor.walk_in_codes import walk_in_code
from judging.selectors import rounds


class WalkInCodeSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    url = serializers.CharField(help_text="A page that asks for the name. Show it as a QR code.")
    expires_at = serializers.DateTimeField()


class WalkInSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(max_length=200)
    name = serializers.CharField(max_length=max_length(Person, "name"))
    key = serializers.CharField(
        default="", max_length=64, help_text="Random text, with which a repeat gets the same badge."
    )


class GuestSerializer(serializers.Serializer[Person]):
    judge = IdField()
    name = serializers.CharField()


class WalkInCode(Endpoint):
    serializer_class = WalkInCodeSerializer

    @extend_schema(request=None)
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """A code with which anybody can become a judge of this round, for five minutes."""
        return self.one(walk_in_code(self.access, round_id=round_id))


class WalkIns(Endpoint):
    serializer_class = BadgeSerializer

    @extend_schema(request=WalkInSerializer, responses={201: BadgeSerializer})
    @repeatable
    @allow(Caller.ANYONE)
    def post(self, request: Request, slug: str) -> Response:
        """Become a guest judge of a code's round, and get a badge."""
        badge = walk_ins.walk_in(slug, **self.body(WalkInSerializer))
        judge = {"judge": badge.judge.external_id, "name": badge.judge.name}
        return self.one(
            judge | {"expires_at": badge.expires_at, "url": badge_url(badge)}, status=201
        )


class Guests(Endpoint):
    serializer_class = GuestSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The round's guest judges, in the order of their arrival."""
        return self.page(guests(rounds.round(self.access, round_id)))


class Guest(Endpoint):
    serializer_class = GuestSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str, judge_id: str) -> Response:
        """Take a guest off the round, and rank without their marks."""
        walk_ins.remove_guest(self.access, round_id=round_id, judge_id=judge_id)
        return Response(status=204)
