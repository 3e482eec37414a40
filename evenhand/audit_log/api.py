from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audit.models import SITE_CHAIN, Entry
from evenhand.audit_log.sentences import describe, log_csv
from evenhand.core.errors import Forbidden
from events.access import Permission, Viewer, require_admin
from events.models import Event
from events.selectors import audit_entries
from events.web.api.base import Endpoint, csv_download, filtered, paged
from events.web.api.permissions import Who, allow


class AuditEntrySerializer(serializers.ModelSerializer[Entry]):
    sentence = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = ["number", "at", "actor", "action", "data", "sentence", "previous", "hash"]

    def get_sentence(self, entry: Entry) -> str:
        return str(self.context["sentences"][entry.pk])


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
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every write and refusal, oldest first."""
        return self.log(audit_entries(self.access), self.access.event)


class AuditLogCsv(Endpoint):
    @csv_download
    @log_filters
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The log as a spreadsheet, with each entry's sentence and hash."""
        return log_csv(self.narrowed(audit_entries(self.access)), self.access.event)


class SiteLog(ShowsLog):
    @paged
    @log_filters
    @allow(Who.ADMIN)
    def get(self, request: Request) -> Response:
        """Accounts, sign-ins, tokens, and refusals outside any event. Oldest first."""
        return self.log(_site_entries(request.user), event=None)


class SiteLogCsv(Endpoint):
    @csv_download
    @log_filters
    @allow(Who.ADMIN)
    def get(self, request: Request) -> StreamingHttpResponse:
        """The site's log as a spreadsheet."""
        return log_csv(self.narrowed(_site_entries(request.user)), event=None)


def _site_entries(viewer: Viewer) -> QuerySet[Entry]:
    if require_admin(viewer).is_demo:  # It names real accounts.
        raise Forbidden
    return Entry.objects.filter(chain=SITE_CHAIN).select_related("note").order_by("number")
