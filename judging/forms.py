from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from judging.models import Review
from judging.services.reviews import MAX_COMMENT

# Beyond this many marks, a row of buttons is harder to use than a number field.
MOST_BUTTONS = 11


class ReviewForm(forms.Form):
    """Turns text into marks. Whether they satisfy the rubric is for the service to say."""

    project_version = forms.IntegerField(min_value=1, max_value=2**31 - 1)
    comment = forms.CharField(label=_("Comment"), required=False, max_length=MAX_COMMENT)

    def __init__(self, data: Any = None, *, review: Review) -> None:
        initial = {f"marks.{key}": mark for key, mark in review.marks.items()}
        super().__init__(data, initial={**initial, "comment": review.comment})
        self.rubric = review.round.rubric
        for criterion in self.rubric.criteria:
            self.fields[f"marks.{criterion.key}"] = forms.IntegerField(required=False)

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
