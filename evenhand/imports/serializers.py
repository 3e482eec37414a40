from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evenhand.core.models import max_length
from evenhand.imports.models import FileImport
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ChangeKind, ItemType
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


@extend_schema_field(schema_of(TableExcerpt), component_name="ImportExcerpt")
class ImportExcerptField(serializers.JSONField):
    pass


class ImportTallySerializer(serializers.Serializer[Any]):
    thing = serializers.ChoiceField(ItemType.choices)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            kind: serializers.IntegerField() for kind in ChangeKind.values
        }


class ImportChangeSerializer(serializers.Serializer[Any]):
    thing = serializers.ChoiceField(ItemType.choices)
    outcome = serializers.ChoiceField(ChangeKind.choices)
    name = serializers.CharField(allow_blank=True)
    detail = serializers.CharField(allow_blank=True)


def _texts(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


class ImportReportSerializer(serializers.Serializer[Any]):
    reading = _texts("How the file was read.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="New or not.")
    tallies = ImportTallySerializer(many=True)
    changes = ImportChangeSerializer(many=True, help_text="The first few of each sort.")
    questions = _texts("While there is one, nothing can be imported.")
    warnings = _texts("Worth reading before you confirm.")
    digest = serializers.CharField(help_text="Changes if any of the above does.")


class ImportSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(FileImport.State.choices)
    progress = serializers.IntegerField(read_only=True, help_text="In percent.")
    created_at = serializers.DateTimeField()
    options = ImportOptionsSerializer()
    problems = _texts("Why it cannot be read, or was not imported.")
    excerpt = ImportExcerptField(allow_null=True)
    report = ImportReportSerializer(allow_null=True)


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
