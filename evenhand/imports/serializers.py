from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evenhand.core.models import max_length
from evenhand.imports.models import FileImport
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ImportReport
from events.web.api.base import IdField
from events.web.api.typed import schema_of
from judging.scoresheets.api import option_fields
from judging.scoresheets.excerpt import TableExcerpt
from judging.scoresheets.options import FILE_OPTIONS

OPTIONS = ImportOptions.declared()


class ImportUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(
        max_length=max_length(FileImport, "name"), help_text="CSV, XLSX or DOGFOOD JSON."
    )
    project_list = serializers.FileField(required=False, help_text="Names an export's numbers.")
    judge_list = serializers.FileField(required=False, help_text="Names an export's judges.")

    def get_fields(self) -> dict[str, Any]:
        early = {name: OPTIONS[name] for name in (*FILE_OPTIONS, "kind")}
        return super().get_fields() | option_fields(early)


class ImportOptionsSerializer(serializers.Serializer[Any]):
    columns = serializers.DictField(
        child=serializers.CharField(max_length=2000),
        required=False,
        help_text="By field: a heading, `#3` for the third column, or `none`.",
    )

    def get_fields(self) -> dict[str, Any]:
        later = {name: option for name, option in OPTIONS.items() if name not in FILE_OPTIONS}
        return super().get_fields() | option_fields(later)


def _document(hint: Any) -> Any:
    field: Any = serializers.JSONField(allow_null=True)
    return extend_schema_field(schema_of(hint))(field)


class ImportSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(FileImport.State.choices)
    progress = serializers.IntegerField(read_only=True, help_text="In percent.")
    created_at = serializers.DateTimeField()
    options = ImportOptionsSerializer()
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="Why it cannot be read, or was not imported."
    )
    excerpt = _document(TableExcerpt)
    report = _document(ImportReport)


class ImportConfirmationSerializer(serializers.Serializer[Any]):
    digest = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=64,
        help_text="The report's, to be sure that it is the preview that you saw.",
    )


class SheetSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(write_only=True, help_text="Email, Name, Tracks, Capacity.")
    added = serializers.IntegerField(read_only=True)
    updated = serializers.IntegerField(read_only=True)
    ignored_columns = serializers.ListField(child=serializers.CharField(), read_only=True)
