from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.models import max_length
from evenhand.core.tabular.forms import FILE_TYPES, column_choices, numbered_choices
from evenhand.core.tabular.reader import MAX_BYTES
from evenhand.imports.excerpt import TableExcerpt
from evenhand.imports.models import FileImport
from events.mail.messages import can_mail
from judging.models import Round
from judging.scoresheets.columns import ROLE_LABELS
from judging.scoresheets.fields import FIELDS, FileKind
from judging.scoresheets.forms import SheetForm
from judging.scoresheets.messages import COLUMN
from judging.scoresheets.options import ROLES

FILE_HELP = format_lazy(_("CSV, XLSX or DOGFOOD JSON, up to {size} MB."), size=MAX_BYTES >> 20)
KIND_CHOICES = [
    ("", _("Automatic")),
    *FileKind.choices,
    ("gavel-items", _("Items as uploaded to Gavel")),
    ("gavel-judges", _("Judges as uploaded to Gavel")),
    ("jury-projects", _("Projects as uploaded to Jury")),
    ("jury-judges", _("Judges as uploaded to Jury")),
]
# The options that can matter, by what the file holds.
OPTIONS_BY_KIND: dict[str, tuple[str, ...]] = {
    FileKind.PROJECTS: ("prizes", "repeats", "skip_invalid"),
    FileKind.JUDGES: ("skip_invalid", "add_missing", "invite"),
    FileKind.TEAMS: ("skip_invalid",),
    FileKind.SCORES: ("round", "scale", "weights", "repeats", "skip_invalid", "add_missing"),
    FileKind.COMPARISONS: ("round", "repeats", "skip_invalid", "add_missing", "confirm_order"),
    FileKind.RANKINGS: ("round", "repeats", "skip_invalid", "add_missing"),
    "": ("round", "skip_invalid"),
}


def _file_field(label: StrOrPromise, hint: StrOrPromise, required: bool = False) -> forms.Field:
    widget, limit = forms.FileInput({"accept": FILE_TYPES}), max_length(FileImport, "name")
    return forms.FileField(
        label=label, help_text=hint, required=required, widget=widget, max_length=limit
    )


def _checkbox(label: StrOrPromise) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _sheet_field(name: str, **changes: Any) -> forms.Field:
    """Return a copy of a field of the form that ranks a score sheet."""
    field = deepcopy(SheetForm.base_fields[name])
    vars(field).update(changes)
    return field


class ImportUploadForm(forms.Form):
    file = _file_field(_("File"), FILE_HELP, required=True)
    sheet = _sheet_field("sheet")
    project_list = _file_field(
        _("Projects that its numbers stand for"),
        _("The items uploaded to Gavel, or Jury's export of projects"),
    )
    judge_list = _file_field(
        _("Judges that its numbers or codes stand for"),
        _("The judges uploaded to Gavel, or Jury's export of judges"),
    )

    def rarely_needed(self) -> list[forms.BoundField]:
        return [self[name] for name in ("sheet", "project_list", "judge_list")]


class ImportOptionsForm(forms.Form):
    kind = forms.ChoiceField(label=_("The file holds"), choices=KIND_CHOICES, required=False)
    header_row = _sheet_field("header_row")
    round = forms.CharField(
        label=_("Round"),
        help_text=_("A new name adds one"),
        max_length=max_length(Round, "name"),
        required=False,
    )
    scale = _sheet_field("scale")
    weights = _sheet_field("weights")
    repeats = _sheet_field("repeats", label=_("Repeats"))
    prizes = forms.CharField(
        label=_("Prizes’ whole names"),
        help_text=_("One on each line"),
        widget=forms.Textarea({"rows": 2}),
        max_length=10_000,
        required=False,
    )
    skip_invalid = _checkbox(_("Leave out faulty rows"))
    add_missing = _checkbox(_("Add what is not found"))
    confirm_order = _checkbox(_("Gavel's ids follow the rows of its uploads"))
    invite = _checkbox(_("Mail new judges their invitations"))

    def __init__(self, data: QueryDict | None, file_import: FileImport) -> None:
        options, self.excerpt = file_import.options, file_import.excerpt
        initial = {COLUMN + name: value for name, value in options.get("columns", {}).items()}
        initial |= options | {"prizes": "\n".join(options.get("prizes", []))}
        super().__init__(data, initial=initial)
        kind = self.excerpt["kind"] if self.excerpt else ""
        offered = ("kind", "header_row", *OPTIONS_BY_KIND[kind])
        self.fields = {name: self.fields[name] for name in offered}
        if not can_mail(file_import.event):
            self.fields.pop("invite", None)
        if self.excerpt:
            self._offer_columns(self.excerpt, options.get("columns", {}))

    def changes(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        mapped = {name: values.pop(name) for name in self.cleaned_data if name.startswith(COLUMN)}
        values["columns"] = {name.removeprefix(COLUMN): v for name, v in mapped.items() if v}
        if "prizes" in values:
            values["prizes"] = list(filter(None, map(str.strip, values["prizes"].splitlines())))
        if "scores" in values:
            # Ticks left as they were are no new choice, and a guess follows the other columns.
            ticked = values.pop("scores")
            values |= {} if ticked == self.initial["scores"] else {"scores": ",".join(ticked)}
        return values

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(COLUMN)]

    def answer_fields(self) -> list[forms.BoundField]:
        plain = [f for f in self if not f.name.startswith(COLUMN) and f.name != "scores"]
        return sorted(plain, key=lambda field: field.widget_type == "checkbox")

    def _offer_columns(self, excerpt: TableExcerpt, chosen: dict[str, str]) -> None:
        headings = excerpt["headings"]
        for name, label in field_labels(excerpt["kind"]).items():
            column = excerpt["columns"].get(name)
            widget = forms.Select(
                choices=column_choices(headings, column, is_chosen=name in chosen)
            )
            self.fields[COLUMN + name] = forms.CharField(
                label=label, widget=widget, max_length=20, required=False
            )
        if excerpt["kind"] == FileKind.SCORES:
            self.fields["scores"] = _sheet_field("scores")
            self.fields["scores"].widget.choices = numbered_choices(headings)
            self.initial["scores"] = [f"#{column + 1}" for column in excerpt["scores"]]


def field_labels(kind: str) -> dict[str, StrOrPromise]:
    if kind == FileKind.SCORES:
        return {role: ROLE_LABELS[role] for role in ROLES}
    return {name: field.label for name, field in FIELDS[FileKind(kind)].items()}
