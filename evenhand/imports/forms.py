from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.imports.excerpt import TableExcerpt
from evenhand.imports.models import Arrival
from events.mail.messages import can_mail
from judging.scoresheets.choices import ROLES
from judging.scoresheets.columns import ROLE_LABELS
from judging.scoresheets.dogfood import MAX_NAME
from judging.scoresheets.fields import FIELDS, Kind
from judging.scoresheets.forms import FILE_TYPES, SheetForm, column_choices, numbered
from judging.scoresheets.wording import COLUMN

KIND_CHOICES = [
    ("", _("Automatic")),
    *Kind.choices,
    ("gavel-items", _("Items as uploaded to Gavel")),
    ("gavel-judges", _("Judges as uploaded to Gavel")),
    ("jury-projects", _("Projects as uploaded to Jury")),
    ("jury-judges", _("Judges as uploaded to Jury")),
]
# The options that can matter, by what the file holds.
OFFERED: dict[str, tuple[str, ...]] = {
    Kind.PROJECTS: ("prizes", "repeats", "skip_invalid"),
    Kind.JUDGES: ("skip_invalid", "add_missing", "invite"),
    Kind.TEAMS: ("skip_invalid",),
    Kind.SCORES: ("round", "scale", "weights", "repeats", "skip_invalid", "add_missing"),
    Kind.COMPARISONS: ("round", "repeats", "skip_invalid", "add_missing", "confirm_order"),
    Kind.RANKINGS: ("round", "repeats", "skip_invalid", "add_missing"),
    "": ("round", "skip_invalid"),
}


def _file(
    label: StrOrPromise, help_text: StrOrPromise, *, required: bool = False
) -> forms.FileField:
    widget = forms.FileInput({"accept": FILE_TYPES})
    return forms.FileField(
        label=label, help_text=help_text, required=required, widget=widget, max_length=255
    )


def _tick(label: StrOrPromise) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _as_in_rank(name: str, **changes: Any) -> forms.Field:
    field = deepcopy(SheetForm.base_fields[name])
    vars(field).update(changes)
    return field


class ImportUploadForm(forms.Form):
    file = _file(_("File"), _("CSV, XLSX or DOGFOOD JSON, up to 50 MB."), required=True)
    sheet = _as_in_rank("sheet")
    project_list = _file(
        _("Projects that its numbers stand for"),
        _("The items uploaded to Gavel, or Jury's export of projects"),
    )
    judge_list = _file(
        _("Judges that its numbers or codes stand for"),
        _("The judges uploaded to Gavel, or Jury's export of judges"),
    )

    def rarely_needed(self) -> list[forms.BoundField]:
        return [self[name] for name in ("sheet", "project_list", "judge_list")]


class ImportOptionsForm(forms.Form):
    kind = forms.ChoiceField(label=_("The file holds"), choices=KIND_CHOICES, required=False)
    header_row = _as_in_rank("header_row")
    round = forms.CharField(
        label=_("Round"),
        help_text=_("A new name adds one"),
        max_length=MAX_NAME,
        required=False,
    )
    scale = _as_in_rank("scale")
    weights = _as_in_rank("weights")
    repeats = _as_in_rank("repeats", label=_("Repeats"))
    prizes = forms.CharField(
        label=_("Prizes’ whole names"),
        help_text=_("One on each line"),
        widget=forms.Textarea({"rows": 2}),
        max_length=10_000,
        required=False,
    )
    skip_invalid = _tick(_("Leave out faulty rows"))
    add_missing = _tick(_("Add what is not found"))
    confirm_order = _tick(_("Gavel's ids follow the rows of its uploads"))
    invite = _tick(_("Mail new judges their invitations"))

    def __init__(self, data: QueryDict | None, arrival: Arrival) -> None:
        options, self.excerpt = arrival.options, arrival.excerpt
        initial = {COLUMN + name: value for name, value in options.get("columns", {}).items()}
        initial |= options | {"prizes": "\n".join(options.get("prizes", []))}
        super().__init__(data, initial=initial)
        kind = self.excerpt["kind"] if self.excerpt else ""
        offered = ("kind", "header_row", *OFFERED[kind])
        self.fields = {name: self.fields[name] for name in offered}
        if not can_mail(arrival.event):
            self.fields.pop("invite", None)
        if self.excerpt:
            self._offer_columns(self.excerpt, options.get("columns", {}))

    def changes(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        mapped = {name: values.pop(name) for name in self.cleaned_data if name.startswith(COLUMN)}
        values["columns"] = {name.removeprefix(COLUMN): v for name, v in mapped.items() if v}
        if "prizes" in values:
            values["prizes"] = [
                line.strip() for line in values["prizes"].splitlines() if line.strip()
            ]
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
            choices = column_choices(
                headings, excerpt["columns"].get(name), is_chosen=name in chosen
            )
            self.fields[COLUMN + name] = forms.CharField(
                label=label,
                widget=forms.Select(choices=choices),
                max_length=20,
                required=False,
            )
        if excerpt["kind"] == Kind.SCORES:
            self.fields["scores"] = _as_in_rank("scores")
            self.fields["scores"].widget.choices = numbered(headings)
            self.initial["scores"] = [f"#{column + 1}" for column in excerpt["scores"]]


def field_labels(kind: str) -> dict[str, StrOrPromise]:
    if kind == Kind.SCORES:
        return {role: ROLE_LABELS[role] for role in ROLES}
    return {name: field.label for name, field in FIELDS[Kind(kind)].items()}
