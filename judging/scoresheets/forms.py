"""The forms on which a file is chosen, and on which its reading is then corrected."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.findings import with_answer
from evenhand.core.tabular.table import NO_COLUMN
from judging.scoresheets.excerpt import TableExcerpt
from judging.scoresheets.fields import FIELDS, GROUPS, FileKind
from judging.scoresheets.options import FILE_OPTIONS, SCORE_OPTIONS, Option, ReadOptions

FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.json,.zip"
COLUMN = "column_"  # Starts the name of a field that chooses a column.
LISTS: dict[str, tuple[StrOrPromise, StrOrPromise]] = {
    "project_list": (
        _("Projects that its numbers stand for"),
        _("The items uploaded to Gavel, or Jury's export of projects"),
    ),
    "judge_list": (
        _("Judges that its numbers or codes stand for"),
        _("The judges uploaded to Gavel, or Jury's export of judges"),
    ),
}
# Quoted text is the file's own, and stays as it is.
QUOTED_OR_OPTION = re.compile(
    r'("(?:\\.|[^"\\])*")|--([a-z-]+[a-z])(?: (first|last|none|judges|marks)\b)?'
)


def _field(option: Option) -> forms.Field:
    label, hint, default, choices, limit = option
    common: dict[str, Any] = {"label": label, "help_text": hint, "required": False}
    if choices:
        unset = [] if default else [("", _("Automatic"))]
        return forms.ChoiceField(choices=[*unset, *choices.items()], initial=default, **common)
    if isinstance(default, bool):
        return forms.BooleanField(**common)
    if isinstance(default, str | tuple):
        widget = forms.TextInput() if isinstance(default, str) else forms.Textarea({"rows": 2})
        return forms.CharField(max_length=limit, widget=widget, **common)
    return forms.IntegerField(min_value=1, max_value=limit, initial=default, **common)


class UploadForm(forms.Form):
    def __init__(self, *data: Any, megabytes: int = 0) -> None:
        super().__init__(*data)
        hint = _("CSV, XLSX or DOGFOOD JSON, up to {size} MB.").format(size=megabytes)
        for name, (label, text) in {"file": (_("File"), hint), **LISTS}.items():
            self.fields[name] = forms.FileField(
                label=label,
                help_text=text,
                required=name == "file",
                widget=forms.FileInput({"accept": FILE_TYPES}),
                max_length=255,
            )
        self.fields |= {name: _field(ReadOptions.declared()[name]) for name in FILE_OPTIONS}

    def rarely_needed(self) -> list[forms.BoundField]:
        return [self[name] for name in (*FILE_OPTIONS, *LISTS)]

    def problems(self) -> list[SafeString]:
        lines = "\n".join(map(str, self.non_field_errors())).splitlines()
        return link_options(lines, {"": self}, {})


class OptionsForm(forms.Form):
    """The options that can matter for a file, and the answers to its open question."""

    def __init__(
        self,
        data: QueryDict | None,
        options: Mapping[str, Any],
        excerpt: TableExcerpt | None,
        offered: Mapping[str, Option],
    ) -> None:
        self.options, self.excerpt = options, excerpt
        chosen = options.get("columns", {})
        initial = {COLUMN + name: value for name, value in chosen.items()}
        initial |= {k: "\n".join(v) if isinstance(v, list) else v for k, v in options.items()}
        super().__init__(data, initial=initial)
        kind = excerpt["kind"] if excerpt else ""
        hidden = {*FILE_OPTIONS, *(SCORE_OPTIONS if kind != FileKind.SCORES else ())}
        if not excerpt:
            hidden = (hidden | {"header_row", "repeats"}) - {"weights"}
        self.fields = {name: _field(o) for name, o in offered.items() if name not in hidden}
        self.specs = FIELDS[FileKind(kind)] if kind else {}
        self.answers = excerpt.get("answers", []) if excerpt else []
        if self.answers:
            labels = list(enumerate(answer["label"] for answer in self.answers))
            self.fields["answer"] = forms.ChoiceField(
                label=_("Your answer"), choices=labels, widget=forms.RadioSelect, required=False
            )
        if excerpt and kind:
            self._offer_columns(excerpt, chosen)

    def _offer_columns(self, excerpt: TableExcerpt, chosen: Mapping[str, str]) -> None:
        headings = excerpt["headings"]
        columns = [(f"#{number}", text) for number, text in enumerate(headings, start=1)]
        for name in [name for name in self.specs if name not in GROUPS]:
            found = dict(enumerate(headings)).get(excerpt["columns"].get(name, -1), _("no column"))
            automatic = _("Automatic") if name in chosen else _("Automatic: %s") % found
            widget = forms.Select(choices=[("", automatic), (NO_COLUMN, _("No column")), *columns])
            self.fields[COLUMN + name] = forms.CharField(
                label=self.specs[name].label, widget=widget, max_length=20, required=False
            )
        if "scores" in self.fields:
            label, ticks = self.fields["scores"].label, forms.CheckboxSelectMultiple
            self.fields["scores"] = forms.MultipleChoiceField(
                label=label, choices=columns, widget=ticks, required=False
            )
            self.initial["scores"] = [f"#{c + 1}" for c in excerpt["scores"] if c < len(columns)]

    def chosen(self) -> dict[str, Any]:
        """Return the options as they now are."""
        values = dict(self.cleaned_data)
        mapped = {name: values.pop(name) for name in self.cleaned_data if name.startswith(COLUMN)}
        values["columns"] = {name.removeprefix(COLUMN): v for name, v in mapped.items() if v}
        if "prizes" in values:
            values["prizes"] = list(filter(None, map(str.strip, values["prizes"].splitlines())))
        # Ticks left as they were are no new choice, and a guess follows the other columns.
        if (ticked := values.pop("scores", None)) is not None and "scores" in self.changed_data:
            values["scores"] = ",".join(ticked)
        answer = self.answers[int(n)]["options"] if (n := values.pop("answer", "")) else {}
        return with_answer({**self.options, **values}, answer)

    def uses(self) -> list[tuple[str, StrOrPromise | None]]:
        """Return each heading, with what its column is taken for."""
        if not (excerpt := self.excerpt):
            return []
        names = {column: name for name, column in excerpt["columns"].items()}
        names |= dict.fromkeys(excerpt["scores"], "scores")
        names |= dict.fromkeys(excerpt["members"], "members")
        own = excerpt.get("labels", {})
        labels = {column: own.get(name) or self.specs[name].label for column, name in names.items()}
        return [(heading, labels.get(c)) for c, heading in enumerate(excerpt["headings"])]

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(COLUMN)]

    def other_fields(self) -> list[forms.BoundField]:
        plain = [f for f in self if not f.name.startswith((COLUMN, "scores", "answer"))]
        return sorted(plain, key=lambda field: field.widget_type == "checkbox")


def link_options(
    messages: Iterable[str], pages: Mapping[str, forms.Form], declared: Mapping[str, Option]
) -> list[SafeString]:
    """Put each option's field in place of its flag. `pages` has the forms by their addresses."""
    links = {field.name: (page, field) for page, form in pages.items() for field in form}

    def worded(quote: str | None, flag: str, value: str | None) -> str:
        if quote:
            return escape(quote)
        name = "prizes" if flag == "prize" else flag.replace("-", "_")
        if not (link := links.get(name) or links.get(COLUMN + name)):
            label = (
                declared[name].label if name in declared else name.replace("_", " ").capitalize()
            )
            return format_html("<em>{}</em>", label)
        page, field = link
        choice = dict(getattr(field.field.widget, "choices", [])).get(value) if value else None
        label = f"{field.label}: {choice}" if choice else field.label
        return format_html('<a href="{}#{}">{}</a>', page, field.auto_id, label)

    def linked(text: str) -> SafeString:
        parts = QUOTED_OR_OPTION.split(text)
        found = [worded(*parts[n : n + 3]) for n in range(1, len(parts), 4)]
        return mark_safe(
            "".join(escape(a) + b for a, b in zip(parts[::4], [*found, ""], strict=True))
        )

    return list(map(linked, messages))
