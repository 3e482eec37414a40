from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.lifecycle.cloning import clone_event
from evenhand.lifecycle.services import create_event
from events.access import Permission
from events.api.views import EventSerializer
from events.selectors import listed_events
from events.web.api.base import Endpoint, paged
from events.web.api.permissions import Caller, allow


class NewEventSerializer(EventSerializer):
    slug = serializers.SlugField(max_length=64)


class CloneSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=64)
    name = serializers.CharField(max_length=200)
    submissions_close = serializers.DateTimeField()


class EventList(Endpoint):
    serializer_class = EventSerializer

    @paged
    @allow(Caller.ANYONE)
    def get(self, request: Request) -> Response:
        """Public events, and your own."""
        return self.page(listed_events(request.user))

    @extend_schema(request=NewEventSerializer, responses={201: EventSerializer})
    @allow(Caller.ADMIN)
    def post(self, request: Request) -> Response:
        """Create an event, with one track and one round."""
        event = create_event(request.user, values=self.body(NewEventSerializer))
        return self.one(event, status=201)


class Cloning(Endpoint):
    serializer_class = EventSerializer

    @extend_schema(request=CloneSerializer, responses={201: EventSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """A new draft with this event's set-up. An archived event can be cloned too."""
        return self.one(clone_event(self.access, **self.validated(CloneSerializer)), status=201)
