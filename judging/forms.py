from typing import Any

from django import forms
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from judging.models import Rubric
from judging.models.criteria import Criterion, plain_number
from judging.services.reviews import MAX_COMMENT
from submissions.fields import LongTextField

# Beyond this many marks, a row of buttons is harder to use than a number field.
MOST_BUTTONS = 11


class MarkField(forms.FloatField):
    def to_python(self, value: Any) -> Any:
        mark = super().to_python(value)
        return None if mark is None else plain_number(mark)


def field_for(item: Criterion) -> forms.Field:
    """Return the field that reads a mark or an answer."""
    if item.is_mark:
        return MarkField(label=item.label, required=False)
    return LongTextField(label=item.label, required=False, max_length=MAX_COMMENT)


class ReviewForm(forms.Form):
    """Turns text into marks. Whether they satisfy the rubric is for the service to say."""

    project_version = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    editor = forms.SlugField(required=False, max_length=32, widget=forms.HiddenInput)
    feedback = LongTextField(
        label=_("Feedback for the team"),
        help_text=_(
            "They read it without your name, once the results are out. If the panel meets, "
            "other judges read it, your marks and your answers, also without your name."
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
        for part in ("marks", "answers"):
            initial |= {f"{part}.{key}": given for key, given in initial.pop(part, {}).items()}
        super().__init__(data, initial=initial)
        self.rubric = rubric
        self.fields |= {item.field_name: field_for(item) for item in rubric.items}

    def shown(self) -> list[tuple[object, object]]:
        """Return all that the rubric's rows depend on, besides the rubric."""
        fields = [self[item.field_name] for item in self.rubric.items]
        return [(field.value(), self.errors.get(field.name)) for field in fields]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "item": item,
                "worth": self.rubric.worth(item),
                "hint": self.rubric.hint(item),
                "field": (field := self[item.field_name]),
                "value": "" if field.value() is None else str(field.value()),
                "buttons": [str(plain_number(mark / 100)) for mark in item.hundredths]
                if len(item.hundredths) <= MOST_BUTTONS
                else None,
            }
            for item in self.rubric.items
        ]

    def marks(self) -> dict[str, float]:
        given = {c.key: self.cleaned_data[c.field_name] for c in self.rubric.criteria}
        return {key: mark for key, mark in given.items() if mark is not None}

    def answers(self) -> dict[str, str]:
        return {q.key: self.cleaned_data[q.field_name] for q in self.rubric.questions}
