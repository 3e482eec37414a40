from typing import Any

from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.archives import uploads
from evenhand.archives.dogfood import export_dogfood
from evenhand.archives.exporting import ArchiveExport
from evenhand.archives.workbook import XLSX, write_workbook
from evenhand.core.models import max_length
from events.access import Permission
from events.models import Event
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import Caller, allow


class ArchiveUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="An event archive of up to 150 MB.")
    slug = serializers.SlugField(
        max_length=max_length(Event, "slug"),
        required=False,
        allow_blank=True,
        help_text="By default, the archive's own.",
    )


class RestoreSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    state = serializers.ChoiceField(uploads.RestoreState.choices)
    percent = serializers.IntegerField()
    event = serializers.CharField(allow_null=True, help_text="Its slug, once it is done.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows by table.")
    warnings = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField())


class EventExport(Endpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The whole event as an archive, without what organizers may not see."""
        return StreamingHttpResponse(
            ArchiveExport(self.access),
            content_type="application/zip",
            headers=_download_headers(f"{slug}.zip"),
        )


class WorkbookExport(Endpoint):
    @extend_schema(responses={(200, XLSX): OpenApiTypes.BINARY})
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> FileResponse:
        """The event's tables as one XLSX workbook, with the rows of the CSV exports."""
        file = write_workbook(self.access)
        return FileResponse(file, content_type=XLSX, as_attachment=True, filename=f"{slug}.xlsx")


class DogfoodExport(Endpoint):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> HttpResponse:
        """The round's entries and counted reviews as a DOGFOOD file, which is JSON."""
        return HttpResponse(
            export_dogfood(self.access, round_id=round_id),
            content_type="application/octet-stream",
            headers=_download_headers(f"{slug}-{round_id}.json"),
        )


class Restores(Endpoint):
    serializer_class = RestoreSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=ArchiveUploadSerializer, responses={202: RestoreSerializer})
    @repeatable
    @allow(Caller.ADMIN)
    def post(self, request: Request) -> Response:
        """Begin to restore an archive as a new event."""
        values = self.body(ArchiveUploadSerializer)
        return self.one(uploads.start_restore(request.user, **values), status=202)


class RestoreProgress(Endpoint):
    serializer_class = RestoreSerializer

    @allow(Caller.ADMIN)
    def get(self, request: Request, restore_id: str) -> Response:
        """How far a restore is, or how it ended."""
        return self.one(uploads.restore_status(request.user, restore_id))


def _download_headers(filename: str) -> dict[str, Any]:
    disposition = content_disposition_header(True, filename)
    return {"Content-Disposition": disposition, "Cache-Control": "no-store"}
