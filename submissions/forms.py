from typing import Any

from django import forms
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from submissions.content import form_fields
from submissions.fields import IMAGE_FIELDS
from submissions.history import display_value
from submissions.models import Content, Draft
from submissions.services.drafts import EditConflict, Seen, fingerprint


class EntryForm(forms.Form):
    """The draft's fields, with a record of what this page was showing."""

    use_required_attribute = False

    seen = forms.JSONField(widget=forms.HiddenInput, required=False)
    editor = forms.SlugField(widget=forms.HiddenInput, required=False, max_length=32)

    def __init__(self, data: Any, *, draft: Draft) -> None:
        self.entry = form_fields(draft.team.event)
        shown = {name: fingerprint(draft.content.get(name)) for name in self.entry}
        initial = {**draft.content, "seen": shown, "editor": get_random_string(16)}
        super().__init__(data, initial=initial)
        if not self.entry["track"].required:
            del self.entry["track"]
        if not self.entry["prizes"].choices:  # type: ignore[attr-defined]
            del self.entry["prizes"]
        self.needed = {name for name, field in self.entry.items() if field.required}
        for field in self.entry.values():
            field.required = False
        # The view reads the files itself, so that a wrong one cannot hold up the text.
        self.fields |= {name: forms.Field(required=False) for name in IMAGE_FIELDS} | self.entry

    def entry_rows(self) -> list[tuple[forms.BoundField, bool]]:
        return [(self[name], name in self.needed) for name in self.entry]

    def sound_values(self) -> Content:
        """A half-typed link must not stop everything else from being saved."""
        self.is_valid()
        return {name: self.cleaned_data[name] for name in self.entry if name in self.cleaned_data}

    def what_was_seen(self) -> Seen:
        seen = self.cleaned_data.get("seen")
        fingerprints = seen if isinstance(seen, dict) else {}
        return Seen(fingerprints=fingerprints, editor=self.cleaned_data.get("editor", ""))

    def has_now_seen(self, values: Content) -> None:
        seen = {**self.what_was_seen().fingerprints}
        seen |= {name: fingerprint(value) for name, value in values.items()}
        self.cleaned_data["seen"] = seen
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["seen"] = self.fields["seen"].prepare_value(seen)

    def show_conflict(self, conflict: EditConflict) -> None:
        """Put the teammate's text beside the writer's. Saving again is then a knowing choice."""
        self.has_now_seen(conflict.theirs)
        for name, value in conflict.theirs.items():
            theirs = display_value(self.entry, name, value)
            message = _("A teammate changed this to “%s”. Edit yours and save again to replace it.")
            self.add_error(name, message % theirs)
