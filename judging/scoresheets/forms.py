"""The options of `manage.py rank` as forms, for the admin's upload."""

import zlib
from base64 import b64decode, b64encode
from typing import NamedTuple

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from judging.models import Round
from judging.scoresheets.choices import NO_COLUMN, ROLES, Choices
from judging.scoresheets.columns import Columns, HeadedTable
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import Sheet

MAX_UPLOAD_BYTES = 5 * 2**20
# Encoded twice over, this stays under the 2.5 MB that Django accepts in form fields.
MAX_PACKED_BYTES = 2**20
MAX_COLUMNS_OFFERED = 200
FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.json"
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
        """Signed, so that nothing but a file of this size is ever unpacked."""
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
        label=label, help_text=help_text, required=False, max_length=2_000, widget=widget
    )


def numbered(headings: list[str]) -> list[tuple[str, str]]:
    return [(f"#{n}", Truncator(text).chars(60)) for n, text in enumerate(headings, start=1)]


def column_choices(
    headings: list[str], guess: int | None, *, is_chosen: bool
) -> list[tuple[str, StrOrPromise]]:
    offered = numbered(headings)
    found = offered[guess][1] if guess is not None and guess < len(offered) else _("no column")
    automatic = _("Automatic") if is_chosen else _("Automatic: {found}").format(found=found)
    return [("", automatic), (NO_COLUMN, _("No column")), *offered]


class Ticks(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        """The columns are known only once the file is read, and the reader checks them."""
        return True


class SheetForm(forms.Form):
    upload = forms.CharField(widget=forms.HiddenInput)
    guessed_scores = forms.CharField(widget=forms.HiddenInput, required=False)

    judge = _text(_("Judge"), widget=forms.Select)
    project = _text(_("Project"), widget=forms.Select)
    title = _text(_("Title"), widget=forms.Select)
    track = _text(_("Track"), widget=forms.Select)
    criterion = _text(_("Criterion"), _("Only with a row per mark"), forms.Select)
    scores = Ticks(label=_("Columns that hold marks"), required=False)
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
        label=_("Prize places"), min_value=1, max_value=100, initial=SheetResults.top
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
        """Ticks left as they were guessed are no choice, and so follow the other columns."""
        ticked = ",".join(self.cleaned_data["scores"])
        return "" if ticked == self.cleaned_data.get("guessed_scores") else ticked

    def choices(self) -> Choices:
        return Choices.among(self.cleaned_data)

    def results(self, sheet: Sheet) -> SheetResults:
        settings = {name: self.cleaned_data[name] for name in ("method", "duplicates", "top")}
        return SheetResults(sheet, self.cleaned_data["upload"].name, **settings)

    def offer_columns(self, table: HeadedTable, guess: Columns) -> None:
        headings = [table.label(c) for c in range(min(len(table.headings), MAX_COLUMNS_OFFERED))]
        for role in ROLES:
            is_chosen = bool(self.cleaned_data.get(role))
            choices = column_choices(headings, getattr(guess, role), is_chosen=is_chosen)
            self.fields[role].widget.choices = choices
        self.fields["scores"].widget.choices = numbered(headings)
        if not self.cleaned_data.get("scores"):
            ticks = [f"#{column + 1}" for column in guess.scores if column < len(headings)]
            self.data = dict(self.data.items(), scores=ticks, guessed_scores=",".join(ticks))

    def column_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in ROLES]

    def table_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("scale", "repeats", "sheet", "header_row", "skip_invalid")]

    def ranking_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("weights", "top", "method", "duplicates")]
