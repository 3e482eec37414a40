from collections.abc import Mapping
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.crypto import get_random_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from submissions.content import as_on_a_page, form_fields
from submissions.fields import IMAGE_FIELDS, AttachmentField
from submissions.history import display_value
from submissions.models import Content, Draft
from submissions.services.drafts import EditConflict, SeenState, fingerprint


class FingerprintsField(forms.JSONField):
    """Texts by name. Anything else counts as none, so that the typing beside it is kept."""

    widget = forms.HiddenInput
    adapter = TypeAdapter(dict[str, str])

    def to_python(self, value: Any) -> Any:
        try:
            return self.adapter.validate_json(value or "{}")
        except ValueError:
            return {}

    def bound_data(self, data: Any, initial: Any) -> Any:
        return self.to_python(data)


class DraftForm(forms.Form):
    """A draft's fields, with fingerprints of the values that the page showed."""

    use_required_attribute = False

    seen = FingerprintsField(required=False)
    editor = forms.SlugField(widget=forms.HiddenInput, required=False, max_length=32)

    def __init__(self, data: Any, *, draft: Draft) -> None:
        fields = form_fields(draft.team.event)
        self.content_fields = {n: as_on_a_page(f) for n, f in fields.items() if not f.disabled}
        shown = {name: fingerprint(draft.content.get(name)) for name in self.content_fields}
        initial = {**draft.content, "seen": shown, "editor": get_random_string(16)}
        super().__init__(None if data is None else data.copy(), initial=initial)
        self.conflicts: dict[str, SafeString] = {}
        if (taken := self.data.get("theirs")) in self.content_fields:
            theirs = self.content_fields[taken].prepare_value(draft.content.get(taken, ""))
            self.data.setlist(taken, theirs if isinstance(theirs, list) else [theirs])  # type: ignore[attr-defined]
        if not self.content_fields["track"].required:
            del self.content_fields["track"]
        if not self.content_fields["prizes"].choices:  # type: ignore[attr-defined]
            del self.content_fields["prizes"]
        self.file_names = [
            name for name, f in self.content_fields.items() if isinstance(f, AttachmentField)
        ]
        self.needed = {name for name, field in self.content_fields.items() if field.required}
        for field in self.content_fields.values():
            field.required = False
        # The view reads the files itself, so that a wrong one cannot hold up the text.
        self.fields |= {
            name: forms.Field(required=False) for name in IMAGE_FIELDS
        } | self.content_fields

    def content_rows(self, files: Mapping[str, object]) -> list[tuple[Any, ...]]:
        """Return each field, whether a submission needs it, any conflict, and any file."""
        return [
            (self[name], name in self.needed, self.conflicts.get(name, ""), files.get(name))
            for name in self.content_fields
        ]

    def valid_values(self) -> Content:
        """Return the fields that are valid, so that a half-typed link blocks no others."""
        self.is_valid()
        return {
            name: self.cleaned_data[name]
            for name in self.content_fields
            if name in self.cleaned_data and name not in self.file_names
        }

    def seen_state(self) -> SeenState:
        # The button "Keep mine" names the field, and the teammate's text that stood beside it.
        name, _space, compared = self.data.get("mine", "").partition(" ")
        fingerprints = self.cleaned_data.get("seen", {}) | ({name: compared} if name else {})
        return SeenState(fingerprints=fingerprints, editor=self.cleaned_data.get("editor", ""))

    def mark_seen(self, values: Content) -> None:
        seen = {**self.seen_state().fingerprints}
        seen |= {name: fingerprint(value) for name, value in values.items()}
        self.cleaned_data["seen"] = seen
        self.data["seen"] = self.fields["seen"].prepare_value(seen)  # type: ignore[index]

    def show_conflict(self, conflict: EditConflict) -> None:
        """Put the teammate's text beside each field in conflict, for the writer to choose."""
        for name, value in conflict.theirs.items():
            self.add_error(name, _("A teammate has changed this too. Choose which to keep."))
            theirs = display_value(self.content_fields, name, value)
            context = {"name": name, "theirs": theirs, "fingerprint": fingerprint(value)}
            self.conflicts[name] = render_to_string("submissions/conflict.html", context)
