from typing import Any

from django import forms
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from judging.models import Rubric
from judging.services.reviews import MAX_COMMENT
from submissions.fields import LongTextField

# Beyond this many marks, a row of buttons is harder to use than a number field.
MOST_BUTTONS = 11


class ReviewForm(forms.Form):
    """Turns text into marks. Whether they satisfy the rubric is for the service to say."""

    project_version = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    editor = forms.SlugField(required=False, max_length=32, widget=forms.HiddenInput)
    feedback = LongTextField(
        label=_("Feedback for the team"),
        help_text=_(
            "They read it without your name, once the results are out. If the panel meets, "
            "other judges read it and your marks, also without your name."
        ),
        required=False,
        max_length=MAX_COMMENT,
        widget=forms.Textarea({"rows": 3}),
    )
    comment = LongTextField(
        label=_("Private note"),
        help_text=_("For you and the organizers."),
        required=False,
        max_length=MAX_COMMENT,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: Any, *, rubric: Rubric, said: dict[str, Any] | None = None) -> None:
        initial = {"editor": get_random_string(16), **(said or {})}
        initial |= {f"marks.{key}": mark for key, mark in initial.pop("marks", {}).items()}
        super().__init__(data, initial=initial)
        self.rubric = rubric
        for criterion in rubric.criteria:
            name = f"marks.{criterion.key}"
            self.fields[name] = forms.IntegerField(label=criterion.label, required=False)

    def shown(self) -> list[tuple[object, object]]:
        """Return all that the rows of marks depend on, besides the rubric."""
        fields = [self[f"marks.{criterion.key}"] for criterion in self.rubric.criteria]
        return [(field.value(), self.errors.get(field.name)) for field in fields]

    def criteria(self) -> list[dict[str, Any]]:
        return [
            {
                "criterion": criterion,
                "share": share,
                "field": (field := self[f"marks.{criterion.key}"]),
                "value": "" if field.value() is None else str(field.value()),
                "buttons": [str(mark) for mark in criterion.marks]
                if len(criterion.marks) <= MOST_BUTTONS
                else None,
            }
            for criterion, share in self.rubric.shares
        ]

    def marks(self) -> dict[str, int]:
        given = {c.key: self.cleaned_data[f"marks.{c.key}"] for c in self.rubric.criteria}
        return {key: mark for key, mark in given.items() if mark is not None}
