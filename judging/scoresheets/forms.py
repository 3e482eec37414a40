"""The options of `manage.py rank` as forms, for the admin's upload."""

import zlib
from base64 import b64decode, b64encode
from typing import NamedTuple

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.forms import (
    FILE_TYPES,
    MAX_COLUMNS_OFFERED,
    column_choices,
    numbered_choices,
)
from evenhand.core.tabular.table import HeadedTable
from judging.models import Round
from judging.scoresheets.columns import ScoreColumns
from judging.scoresheets.options import ROLES, ReadOptions
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import ScoreSheet

MAX_OPTION_LENGTH = 2_000
MAX_PLACES = 100
MAX_UPLOAD_BYTES = 5 * 2**20
# Encoded twice over, this stays under the 2.5 MB that Django accepts in form fields.
MAX_PACKED_BYTES = 2**20
SALT = "judging.scoresheets.upload"


class Upload(NamedTuple):
    """A file that travels in the page between steps, so that the server keeps none of it."""

    name: str
    data: bytes


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Score sheet"),
        help_text=_("CSV, XLSX or DOGFOOD JSON, up to 5 MB."),
        widget=forms.FileInput(attrs={"accept": FILE_TYPES}),
    )

    def clean_file(self) -> str:
        """Return the file packed and signed, so that only a file of this size is ever unpacked."""
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        data = file.read(MAX_UPLOAD_BYTES + 1)
        if len(data) > MAX_UPLOAD_BYTES or len(packed := zlib.compress(data)) > MAX_PACKED_BYTES:
            raise forms.ValidationError(
                _(
                    "This page takes files of up to 5 MB that zip to 1 MB or less. "
                    "The command “manage.py rank” takes up to 50 MB."
                )
            )
        return signing.dumps([file.name, b64encode(packed).decode()], salt=SALT)


def _text(
    label: StrOrPromise, help_text: StrOrPromise = "", widget: type[forms.Widget] = forms.TextInput
) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=False,
        max_length=MAX_OPTION_LENGTH,
        widget=widget,
    )


class ColumnsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        """Accept any value: the columns are known only to the reader, which checks them."""
        return True


class SheetForm(forms.Form):
    upload = forms.CharField(widget=forms.HiddenInput)
    guessed_scores = forms.CharField(widget=forms.HiddenInput, required=False)

    judge = _text(_("Judge"), widget=forms.Select)
    project = _text(_("Project"), widget=forms.Select)
    title = _text(_("Title"), widget=forms.Select)
    track = _text(_("Track"), widget=forms.Select)
    criterion = _text(_("Criterion"), _("Only with a row per mark"), forms.Select)
    scores = ColumnsField(label=_("Columns that hold marks"), required=False)
    sheet = _text(_("Sheet of the workbook"))
    header_row = forms.IntegerField(label=_("Row of the headings"), required=False, min_value=1)
    scale = _text(_("Scale"), _("Such as 1-5, or 1-5,impact=1-10"))
    repeats = forms.ChoiceField(
        label=_("Repeated reviews"),
        required=False,
        choices=[
            ("", _("Ask me")),
            ("first", _("The first counts")),
            ("last", _("The last counts")),
        ],
    )
    skip_invalid = forms.BooleanField(label=_("Skip faulty reviews"), required=False)

    weights = _text(_("Weights"), _("Such as impact=2,design=1.5"))
    top = forms.IntegerField(
        label=_("Prize places"), min_value=1, max_value=MAX_PLACES, initial=SheetResults.top
    )
    method = forms.ChoiceField(
        label=_("Method"), choices=Round.Method.choices, initial=SheetResults.method
    )
    duplicates = forms.ChoiceField(
        label=_("Entries sent in twice"),
        choices=Round.Duplicates.choices,
        initial=SheetResults.duplicates,
    )

    @classmethod
    def starting_from(cls, upload: str) -> "SheetForm":
        defaults = {name: field.initial for name, field in cls.base_fields.items() if field.initial}
        return cls(defaults | {"upload": upload})

    def clean_upload(self) -> Upload:
        try:
            name, packed = signing.loads(self.cleaned_data["upload"], salt=SALT)
        except signing.BadSignature:
            raise forms.ValidationError(_("The file was lost on the way.")) from None
        return Upload(name, zlib.decompress(b64decode(packed)))

    def clean_scores(self) -> str:
        """Return the ticked columns, or nothing if they are still as they were guessed."""
        ticked = ",".join(self.cleaned_data["scores"])
        return "" if ticked == self.cleaned_data.get("guessed_scores") else ticked

    def read_options(self) -> ReadOptions:
        return ReadOptions.from_mapping(self.cleaned_data)

    def results(self, sheet: ScoreSheet) -> SheetResults:
        settings = {name: self.cleaned_data[name] for name in ("method", "duplicates", "top")}
        return SheetResults(sheet, self.cleaned_data["upload"].name, **settings)

    def offer_columns(self, table: HeadedTable, guess: ScoreColumns) -> None:
        headings = [table.label(c) for c in range(min(len(table.headings), MAX_COLUMNS_OFFERED))]
        for role in ROLES:
            is_chosen = bool(self.cleaned_data.get(role))
            choices = column_choices(headings, getattr(guess, role), is_chosen=is_chosen)
            self.fields[role].widget.choices = choices
        self.fields["scores"].widget.choices = numbered_choices(headings)
        if not self.cleaned_data.get("scores"):
            ticks = [f"#{column + 1}" for column in guess.scores if column < len(headings)]
            self.data = dict(self.data.items(), scores=ticks, guessed_scores=",".join(ticks))

    def column_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in ROLES]

    def table_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("scale", "repeats", "sheet", "header_row", "skip_invalid")]

    def ranking_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("weights", "top", "method", "duplicates")]
