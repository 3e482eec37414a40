"""Tables and badges, for organizers."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, paged
from events.web.api.permissions import allow
from judging.floor import selectors
from judging.floor.badges import badge_url
from judging.floor.services.badges import MOST_DAYS, issue_badges, revoke_badge
from judging.floor.services.table_file import MAX_FILE_BYTES, import_tables
from judging.floor.services.tables import number_tables, set_tables


class FloorCountSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField()


counts = extend_schema(responses=FloorCountSerializer)


class TableSerializer(serializers.Serializer[Any]):
    project = serializers.CharField()
    title = serializers.CharField(read_only=True)
    team = serializers.CharField(read_only=True)
    track = serializers.CharField(read_only=True)
    table = serializers.CharField(max_length=60, allow_blank=True, help_text="Empty for none.")
    zone = serializers.CharField(max_length=60, allow_blank=True, default="")


class ListedTableSerializer(serializers.Serializer[Any]):
    project = serializers.CharField()
    title = serializers.CharField()
    table = serializers.CharField()
    zone = serializers.CharField()


class TableChangesSerializer(serializers.Serializer[Any]):
    tables = TableSerializer(many=True)


class NumberingSerializer(serializers.Serializer[Any]):
    zones = serializers.ListField(child=serializers.CharField(max_length=60), required=False)


class TableFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV or XLSX, headed Project, Table and perhaps Zone.")


class BadgeSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField()
    name = serializers.CharField()
    expires_at = serializers.DateTimeField(allow_null=True, help_text="Null if none works.")
    url = serializers.CharField(allow_null=True, help_text="Null for a token that can only read.")


class IssueSerializer(serializers.Serializer[Any]):
    judges = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Their old badges stop working. By default, all who have none that works.",
    )
    days = serializers.IntegerField(
        min_value=1,
        max_value=MOST_DAYS,
        required=False,
        help_text="From now or the start of judging.",
    )


class Tables(Endpoint):
    serializer_class = TableSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every standing project with its table, in walking order."""
        return self.page(selectors.tables(self.access))

    @extend_schema(request=TableChangesSerializer, responses=FloorCountSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Move these projects. The others stay where they are."""
        rows = self.body(TableChangesSerializer)["tables"]
        places = {row["project"]: (row["table"], row["zone"]) for row in rows}
        return Response({"changed": set_tables(self.access, places=places)})


class TableList(Endpoint):
    serializer_class = ListedTableSerializer

    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """Where each project stands, for whoever may see the gallery."""
        return self.page(selectors.table_list(self.access))


class TableNumbering(Endpoint):
    serializer_class = NumberingSerializer

    @counts
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Give a free number to each project that has no table, sharing them among the zones."""
        return Response({"changed": number_tables(self.access, **self.body())})


class TableImport(Endpoint):
    serializer_class = TableFileSerializer
    parser_classes = [MultiPartParser]

    @counts
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Set tables from a file, all or none."""
        data = self.body()["file"].read(MAX_FILE_BYTES + 1)
        return Response({"changed": import_tables(self.access, data=data)})


class Badges(Endpoint):
    serializer_class = BadgeSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every judge with their badge. Whoever has its link can judge in their name."""
        rows = [
            {
                "judge": judge.external_id,
                "name": judge,
                "expires_at": (badge := selectors.badge_of(judge)) and badge.expires_at,
                "url": badge_url(badge) if badge and not self.access.by_read_token else None,
            }
            for judge in self.paginate_queryset(selectors.judges_with_badges(self.access)) or []
        ]
        return self.get_paginated_response(BadgeSerializer(rows, many=True).data)

    @extend_schema(request=IssueSerializer, responses=FloorCountSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Issue badges."""
        return Response({"changed": issue_badges(self.access, **self.body(IssueSerializer))})


class OneBadge(Endpoint):
    serializer_class = BadgeSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, judge_id: str) -> Response:
        """Revoke a judge's badge. Their unsent marks wait on the phone for a new one."""
        revoke_badge(self.access, judge_id=judge_id)
        return Response(status=204)
