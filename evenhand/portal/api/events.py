from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audit.models import Entry
from evenhand.portal.audit_log import describe, log_csv
from evenhand.portal.services.cloning import clone_event
from evenhand.portal.services.events import create_event
from events.access import May
from events.api.base import Endpoint, csv_download, filtered, paged
from events.api.permissions import Who, allow
from events.api.views import EventSerializer
from events.models import Event
from events.selectors import audit_entries, listed_events


class NewEventSerializer(EventSerializer):
    slug = serializers.SlugField(max_length=64)


class CloneSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=64)
    name = serializers.CharField(max_length=200)
    submissions_close = serializers.DateTimeField()


class AuditEntrySerializer(serializers.ModelSerializer[Entry]):
    sentence = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = ["number", "at", "actor", "action", "data", "sentence", "previous", "hash"]

    def get_sentence(self, entry: Entry) -> str:
        return str(self.context["sentences"][entry.pk])


class EventList(Endpoint):
    serializer_class = EventSerializer

    @paged
    @allow(Who.ANYONE)
    def get(self, request: Request) -> Response:
        """Public events, and your own."""
        return self.page(listed_events(request.user))

    @extend_schema(request=NewEventSerializer, responses={201: EventSerializer})
    @allow(Who.ADMIN)
    def post(self, request: Request) -> Response:
        """Create an event, with one track and one round."""
        event = create_event(request.user, values=self.body(NewEventSerializer))
        return self.one(event, status=201)


class Cloning(Endpoint):
    serializer_class = EventSerializer

    @extend_schema(request=CloneSerializer, responses={201: EventSerializer})
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """A new draft with this event's set-up. An archived event can be cloned too."""
        return self.one(clone_event(self.access, **self.validated(CloneSerializer)), status=201)


log_filters = filtered(
    action=serializers.CharField(),
    actor=serializers.CharField(),
    after=serializers.IntegerField(source="number__gt", help_text="An entry's number."),
)


class ShowsLog(Endpoint):
    serializer_class = AuditEntrySerializer

    def log(self, rows: QuerySet[Entry], event: Event | None) -> Response:
        entries: Any = self.paginate_queryset(self.narrowed(rows))
        context = {"sentences": describe(entries, event)}
        return self.get_paginated_response(
            AuditEntrySerializer(entries, many=True, context=context).data
        )


class AuditLog(ShowsLog):
    @paged
    @log_filters
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every write and refusal, oldest first."""
        return self.log(audit_entries(self.access), self.access.event)


class AuditLogCsv(Endpoint):
    @csv_download
    @log_filters
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The log as a spreadsheet, with each entry's sentence and hash."""
        return log_csv(self.narrowed(audit_entries(self.access)), self.access.event)
