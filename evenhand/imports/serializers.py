from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evenhand.core.models import max_length
from evenhand.core.tabular.forms import MAX_COLUMNS_OFFERED
from evenhand.imports.models import FileImport
from evenhand.imports.report import CHANGES_LISTED, ChangeKind, ItemType
from events.models import Prize
from events.web.api.base import IdField
from judging.models import Round
from judging.scoresheets.fields import FileKind
from judging.scoresheets.layouts import KINDS
from judging.scoresheets.options import REPEAT_POLICIES


def _text(help_text: str, limit: int = 2000) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=limit, help_text=help_text
    )


def _flag(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=help_text)


def _texts(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), help_text=help_text)


@extend_schema_field(str)
class KindField(serializers.ChoiceField):
    pass


def _kind() -> serializers.ChoiceField:
    return KindField(
        KINDS, required=False, allow_blank=True, help_text="If the headings do not say."
    )


class ImportUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(
        max_length=max_length(FileImport, "name"), help_text="CSV, XLSX or DOGFOOD JSON."
    )
    project_list = serializers.FileField(required=False, help_text="Names an export's numbers.")
    judge_list = serializers.FileField(required=False, help_text="Names an export's judges.")
    sheet = _text("The sheet of a workbook.")
    kind = _kind()


class ImportOptionsSerializer(serializers.Serializer[Any]):
    kind = _kind()
    columns = serializers.DictField(
        child=serializers.CharField(max_length=2000),
        required=False,
        help_text="By field: a heading, `#3` for the third column, or `none`.",
    )
    header_row = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=10**6
    )
    scores = _text("The columns that hold marks, between commas.")
    scale = _text("Such as `1-5,impact=1-10`.")
    weights = _text("Such as `impact=2,design=1.5`.")
    round = _text("A round's id or name. A new name adds a round.", max_length(Round, "name"))
    prizes = serializers.ListField(
        child=serializers.CharField(max_length=max_length(Prize, "name")),
        required=False,
        max_length=200,
        help_text="Whole names of prizes that the event does not have yet.",
    )
    repeats = serializers.ChoiceField(REPEAT_POLICIES, required=False, allow_blank=True)
    skip_invalid = _flag("Leave out faulty rows.")
    add_missing = _flag("Add the projects, judges and tracks that are not found.")
    confirm_order = _flag("Gavel's ids follow the rows of its uploads.")
    invite = _flag("Mail new judges their invitations.")


class ImportTallySerializer(serializers.Serializer[Any]):
    thing = serializers.ChoiceField(ItemType.choices)
    created = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = serializers.IntegerField()


class ImportChangeSerializer(serializers.Serializer[Any]):
    thing = serializers.ChoiceField(ItemType.choices)
    outcome = serializers.ChoiceField(ChangeKind.choices)
    name = serializers.CharField(allow_blank=True)
    detail = serializers.CharField(allow_blank=True)


class ImportReportSerializer(serializers.Serializer[Any]):
    reading = _texts("How the file was understood.")
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="What the file brings, new or not."
    )
    tallies = ImportTallySerializer(many=True)
    changes = ImportChangeSerializer(
        many=True, help_text=f"Up to {CHANGES_LISTED} of each thing and outcome."
    )
    questions = _texts("Each has to be answered with an option before the import.")
    warnings = _texts("Worth a look, but they stop nothing.")
    digest = serializers.CharField()


class ImportExcerptSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=", ".join(FileKind.values))
    headings = _texts(f"The first {MAX_COLUMNS_OFFERED}.")
    rows = serializers.ListField(child=_texts("Cut short."))
    columns = serializers.DictField(child=serializers.IntegerField(), help_text="Counted from 0.")
    scores = serializers.ListField(child=serializers.IntegerField())
    members = serializers.ListField(child=serializers.IntegerField())


class ImportSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(FileImport.State.choices)
    progress = serializers.IntegerField(read_only=True, help_text="In percent.")
    created_at = serializers.DateTimeField()
    options = ImportOptionsSerializer()
    problems = _texts("Why it cannot be read, or was not imported.")
    excerpt = ImportExcerptSerializer(allow_null=True)
    report = ImportReportSerializer(allow_null=True)


class ImportConfirmationSerializer(serializers.Serializer[Any]):
    digest = _text("The report's, to be sure that it is the preview that you saw.", 64)


class SheetSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(write_only=True, help_text="Email, Name, Tracks, Capacity.")
    added = serializers.IntegerField(read_only=True)
    updated = serializers.IntegerField(read_only=True)
    ignored_columns = serializers.ListField(child=serializers.CharField(), read_only=True)
