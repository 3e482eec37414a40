from collections.abc import Mapping
from functools import partial
from typing import Any, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.subprocesses import run_in_subprocess
from evenhand.core.tabular.findings import COLUMN_OPTIONS
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import Caller, allow
from events.web.api.typed import schema_of
from judging.engine.pairwise import AnyReport
from judging.scoresheets.options import Option, RankOptions
from judging.scoresheets.uploads import open_upload, rank_packed

MAX_INLINE_CELLS, RANKING_MEGABYTES = 30_000, 3000


def option_fields(options: Mapping[str, Option]) -> dict[str, Any]:
    """Return a serializer's field for each of these options."""
    fields: dict[str, Any] = {}
    for name, (label, hint, default, choices, limit) in options.items():
        common: dict[str, Any] = {"required": False, "help_text": f"{label}. {hint}".strip()}
        if choices:
            fields[name] = serializers.ChoiceField([*choices.items()], allow_blank=True, **common)
        elif isinstance(default, bool):
            fields[name] = serializers.BooleanField(**common)
        elif isinstance(default, str):
            fields[name] = serializers.CharField(allow_blank=True, max_length=limit, **common)
        elif isinstance(default, tuple):
            child = serializers.CharField(max_length=200)
            fields[name] = serializers.ListField(child=child, max_length=200, **common)
        else:
            common |= {"min_value": 1, "max_value": limit}
            fields[name] = serializers.IntegerField(allow_null=True, **common)
    return fields


class SheetOptionsSerializer(serializers.Serializer[Any]):
    """The options of `manage.py rank`."""

    file = serializers.FileField(help_text="CSV, XLSX or DOGFOOD JSON, up to 5 MB.")

    def get_fields(self) -> dict[str, Any]:
        columns = dict.fromkeys(COLUMN_OPTIONS, Option("A column", "", "", {}, 2000))
        return super().get_fields() | option_fields(columns | RankOptions.declared())


class RankedSheet(TypedDict):
    report: AnyReport
    titles: dict[str, str]
    reading: list[str]
    warnings: list[str]


class SheetRanking(Endpoint):
    serializer_class = SheetOptionsSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={200: schema_of(RankedSheet)})
    @repeatable
    @allow(Caller.ORGANIZER)
    def post(self, request: Request) -> Response:
        """Rank a score sheet. Nothing is stored."""
        options = RankOptions.from_mapping(given := self.body())
        packed = open_upload(**given)
        rank = partial(rank_packed, packed.data, given["file"].name, options)
        if packed.cells <= MAX_INLINE_CELLS:
            return Response(rank())
        return Response(run_in_subprocess(rank, megabytes=RANKING_MEGABYTES))
