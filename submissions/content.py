"""An event's form fields for a project, and the validation of content with them."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.prepared import prepared
from events.models import Event, Prize, Track
from events.models.events import Asked
from submissions.fields import (
    CHOICE,
    FILE,
    INPUT_FIELDS,
    LONG_TEXT,
    MAX_ANSWER_LENGTH,
    NUMBER,
    QUESTION_KINDS,
    NumberField,
)
from submissions.models import Content, Question

NO_CHOICE = ("", _("Choose one"))
NOT_ASKED = _("This event does not ask for this.")

FormFields = dict[str, forms.Field]


class ChosenAnswerField(forms.ChoiceField):
    """A question's choices, which also takes each by an earlier wording."""

    def __init__(self, question: Question, **options: Any) -> None:
        choices = [NO_CHOICE, *((option, option) for option in question.options)]
        super().__init__(choices=choices, **options)
        self.question = question

    def prepare_value(self, value: Any) -> Any:
        return self.question.as_worded_now(value)

    def to_python(self, value: Any) -> Any:
        return super().to_python(self.prepare_value(value))


def form_fields(event: Event) -> FormFields:
    """Return the declared fields as this event asks them, and then its questions.

    `required` says what a submission needs. A draft may lack anything. A field that the event
    does not ask is `disabled`, as earlier versions may still hold it.
    """
    tracks = _tracks(event.pk)
    overrides: dict[str, dict[str, Any]] = {
        "track": {"choices": [NO_CHOICE, *tracks], "required": len(tracks) > 1},
        "prizes": {"choices": _opt_in_prizes(event.pk)},
    }
    for name in INPUT_FIELDS:
        if asked := getattr(event, f"ask_{name}", None):
            overrides[name] = {
                "required": asked == Asked.REQUIRED,
                "disabled": asked == Asked.HIDDEN,
            }
    fields = {name: f.formfield(**overrides.get(name, {})) for name, f in INPUT_FIELDS.items()}
    return fields | {question.key: answer_field(question) for question in _questions(event.pk)}


def as_on_a_page(field: forms.Field) -> forms.Field:
    """Let a number be typed as pages in the reader's language print it."""
    if isinstance(field, NumberField):
        field.thousands = get_format("THOUSAND_SEPARATOR")
    return field


def clean_content(
    fields: FormFields,
    values: Mapping[str, Any],
    *,
    complete: bool,
    other_errors: Mapping[str, Any] = {},
) -> Content:
    """Validate the given values or, if `complete`, every field, and return them as stored."""
    content: Content = {}
    errors: dict[str, Any] = {
        name: [_("There is no such field.")] for name in values.keys() - fields
    }
    errors |= other_errors
    for name, field in fields.items():
        value = values.get(name)
        try:
            if complete or value:
                content[name] = field.clean(value)
            elif name in values:
                content[name] = None
        except ValidationError as error:
            errors[name] = error.messages
    if errors:
        raise Invalid(errors)
    return content


def answer_field(question: Question) -> forms.Field:
    kind = QUESTION_KINDS[question.kind]
    options: dict[str, Any] = {"label": question.name, "required": question.required}
    if kind == LONG_TEXT:
        options |= {"max_length": MAX_ANSWER_LENGTH, "widget": forms.Textarea({"rows": 3})}
    elif kind == NUMBER:
        options |= {"minimum": question.minimum, "maximum": question.maximum}
    elif kind == FILE:
        options |= {"max_megabytes": question.max_megabytes, "pdf_only": question.pdf_only}
    field = ChosenAnswerField(question, **options) if kind == CHOICE else kind.form_class(**options)
    audience = (
        _("Shown in the gallery.") if question.public else _("Only for judges and organizers.")
    )
    hints = [question.help, getattr(field, "limits", ""), str(audience)]
    field.help_text = " ".join(filter(None, hints))
    return field


@prepared
def _tracks(event_id: int) -> QuerySet[Track, tuple[str, str]]:
    return Track.objects.filter(event=event_id).values_list("external_id", "name")


@prepared
def _opt_in_prizes(event_id: int) -> QuerySet[Prize, tuple[str, str]]:
    prizes = Prize.objects.filter(event=event_id, kind=Prize.Kind.OPT_IN)
    return prizes.values_list("external_id", "name")


@prepared
def _questions(event_id: int) -> QuerySet[Question]:
    return Question.objects.filter(event=event_id)
