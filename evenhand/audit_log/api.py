from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django_filters import rest_framework as filters
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audit.models import SITE_CHAIN, Entry
from evenhand.audit_log.sentences import describe, log_csv
from evenhand.core.errors import Forbidden
from events.access import Permission, Viewer, require_admin
from events.models import Event
from events.selectors import audit_entries
from events.web.api.base import Endpoint, csv_download, paged
from events.web.api.filters import IntegerFilter
from events.web.api.permissions import Caller, allow


class AuditEntrySerializer(serializers.ModelSerializer[Entry]):
    sentence = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = ["number", "at", "actor", "action", "data", "sentence", "previous", "hash"]

    def get_sentence(self, entry: Entry) -> str:
        return str(self.context["sentences"][entry.pk])


class LogFilter(filters.FilterSet):
    after = IntegerFilter("number", "gt", help_text="An entry's number.")

    class Meta:
        model = Entry
        fields = ["action", "actor"]


class LogEndpoint(Endpoint):
    serializer_class = AuditEntrySerializer
    filterset_class = LogFilter

    def log(self, rows: QuerySet[Entry], event: Event | None) -> Response:
        entries: Any = self.paginate_queryset(self.filter_queryset(rows))
        context = {"sentences": describe(entries, event)}
        return self.get_paginated_response(
            AuditEntrySerializer(entries, many=True, context=context).data
        )


class AuditLog(LogEndpoint):
    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every write and refusal, oldest first."""
        return self.log(audit_entries(self.access), self.access.event)


class AuditLogCsv(LogEndpoint):
    @csv_download
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The log as a spreadsheet, with each entry's sentence and hash."""
        return log_csv(self.filter_queryset(audit_entries(self.access)), self.access.event)


class SiteLog(LogEndpoint):
    @paged
    @allow(Caller.ADMIN)
    def get(self, request: Request) -> Response:
        """Accounts, sign-ins, tokens, and refusals outside any event. Oldest first."""
        return self.log(_site_entries(request.user), event=None)


class SiteLogCsv(LogEndpoint):
    @csv_download
    @allow(Caller.ADMIN)
    def get(self, request: Request) -> StreamingHttpResponse:
        """The site's log as a spreadsheet."""
        return log_csv(self.filter_queryset(_site_entries(request.user)), event=None)


def _site_entries(viewer: Viewer) -> QuerySet[Entry]:
    if require_admin(viewer).is_demo:  # It names real accounts.
        raise Forbidden
    return Entry.objects.filter(chain=SITE_CHAIN).select_related("note").order_by("number")
