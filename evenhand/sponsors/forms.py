from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from evenhand.core.forms import form_field
from evenhand.results.models import Decision
from evenhand.sponsors.models import SponsorNote
from evenhand.sponsors.selectors import Stand
from evenhand.sponsors.services import RESERVES


class SponsorForm(forms.Form):
    """A sponsor's choice and notes. Only what changed is saved, so colleagues can share a link."""

    def __init__(
        self,
        data: Any,
        *,
        places: int,
        choice: Decision | None,
        everyone: Sequence[Stand],
        shown: Sequence[Stand],
    ) -> None:
        super().__init__(data)
        self.everyone, self.shown = everyone, shown
        options = [("", "–"), *((s.id, _label(s)) for s in everyone)]
        places = min(places, len(everyone))
        for part, count, label in [
            ("winners", places, _("Winner")),
            ("reserves", min(RESERVES, len(everyone) - places), _("Reserve")),
        ]:
            chosen = iter(getattr(choice, part, ()))
            for number in range(1, count + 1):
                self.fields[f"{part}-{number}"] = forms.ChoiceField(
                    choices=options,
                    label=f"{label} {number}" if count > 1 else label,
                    initial=next(chosen, ""),
                    required=False,
                )
        for stand in shown:
            self.fields[f"note-{stand.id}"] = form_field(
                SponsorNote,
                "text",
                label=_("Your notes on %s") % stand.title,
                initial=stand.note,
                widget=forms.Textarea({"rows": 2}),
            )
        for field in self.fields.values():
            field.show_hidden_initial = True

    def choice_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("note-")]

    def chosen(self) -> list[tuple[str, str]]:
        """Return the label and the entrant of each part of the saved choice."""
        names = {stand.id: _label(stand) for stand in self.everyone}
        saved = (field for field in self.choice_fields() if field.initial in names)
        return [(str(field.label), names[field.initial]) for field in saved]

    def stands(self) -> Iterator[tuple[Stand, forms.BoundField]]:
        return ((stand, self[f"note-{stand.id}"]) for stand in self.shown)

    def changed_notes(self) -> dict[str, str]:
        changed = (
            (s.id, field.name) for s, field in self.stands() if field.name in self.changed_data
        )
        return {id: self.cleaned_data[name] for id, name in changed}

    def changed_choice(self) -> dict[str, list[str]] | None:
        names = [field.name for field in self.choice_fields()]
        if set(names).isdisjoint(self.changed_data):
            return None
        return {
            part: [
                self.cleaned_data[n] for n in names if n.startswith(part) and self.cleaned_data[n]
            ]
            for part in ("winners", "reserves")
        }


def _label(stand: Stand) -> str:
    return _("{0.title}, table {0.table}").format(stand) if stand.table else stand.title
