from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.models import max_length_of
from evenhand.lifecycle.services import clone_event, create_event
from evenhand.lifecycle.starting_points import Start
from events.access import Permission
from events.api.views import EventSerializer
from events.models import Event
from events.selectors import listed_events
from events.web.api.base import Endpoint, paged
from events.web.api.permissions import Caller, allow


class NewEventSerializer(EventSerializer):
    slug = serializers.SlugField(max_length=max_length_of(Event, "slug"))
    starting_point = serializers.ChoiceField(
        Start.choices,
        write_only=True,
        required=False,
        help_text="It sets questions, rubric, prizes and privacy. Your own values come first.",
    )

    class Meta(EventSerializer.Meta):
        fields = [*EventSerializer.Meta.fields, "starting_point"]


class CloneSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=max_length_of(Event, "slug"))
    name = serializers.CharField(max_length=max_length_of(Event, "name"))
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
        values = self.body(CloneSerializer, allow_archived=True)
        return self.one(clone_event(self.access, **values), status=201)
