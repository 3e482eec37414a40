from typing import Any, TypedDict

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import TooLarge
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import Caller, allow
from events.web.api.typed import schema_of
from judging.engine import DUPLICATE_POLICIES, METHODS
from judging.engine.pairwise import AnyReport
from judging.scoresheets.forms import MAX_OPTION_LENGTH, MAX_PLACES, MAX_UPLOAD_BYTES
from judging.scoresheets.options import REPEAT_POLICIES, ReadOptions
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import read_sheet


class SheetOptionsSerializer(serializers.Serializer[Any]):
    """The options of `manage.py rank`."""

    file = serializers.FileField(help_text="CSV, XLSX or DOGFOOD JSON, up to 5 MB.")
    method = serializers.ChoiceField(list(METHODS), default=SheetResults.method)
    duplicates = serializers.ChoiceField(list(DUPLICATE_POLICIES), default=SheetResults.duplicates)
    top = serializers.IntegerField(min_value=1, max_value=MAX_PLACES, default=SheetResults.top)
    header_row = serializers.IntegerField(min_value=1, required=False)
    repeats = serializers.ChoiceField(REPEAT_POLICIES, required=False)
    skip_invalid = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        texts = [name for name, kind in ReadOptions.__annotations__.items() if kind is str]
        return {
            name: serializers.CharField(max_length=MAX_OPTION_LENGTH, required=False)
            for name in texts
        } | super().get_fields()


class RankedSheet(TypedDict):
    report: AnyReport
    titles: dict[str, str]
    warnings: list[str]


class SheetRanking(Endpoint):
    serializer_class = SheetOptionsSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={200: schema_of(RankedSheet)})
    @repeatable
    @allow(Caller.ORGANIZER)
    def post(self, request: Request) -> Response:
        """Rank a score sheet. Nothing is stored."""
        options = self.body()
        if options["file"].size > MAX_UPLOAD_BYTES:
            raise TooLarge(_("The sheet is larger than 5 MB. “manage.py rank” takes larger ones."))
        sheet = read_sheet(options["file"].read(), ReadOptions.from_mapping(options))
        settings = {name: options[name] for name in ("method", "duplicates", "top")}
        results = SheetResults(sheet, options["file"].name, **settings)
        titles = {row["id"]: row["title"] for row in results.rows()}
        return Response(RankedSheet(report=results.report, titles=titles, warnings=sheet.warnings))
