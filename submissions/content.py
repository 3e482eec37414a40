"""The fields of an entry. The page builds its form from them, and the services check with them."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.prepared import prepared
from evenhand.core.text import fold
from events.models import Event, Prize, Track
from submissions.models import Content, Question

MAX_TAGS, MAX_TAG_LENGTH = 10, 40
LINKS = {"repo_url": _("Repository"), "live_url": _("Live demo"), "video_url": _("Video")}

Fields = dict[str, forms.Field]


class LongText(forms.CharField):
    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make untouched text look edited.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Link(forms.URLField):
    widget = forms.TextInput({"inputmode": "url"})
    default_validators = [URLValidator(["http", "https"])]
    default_error_messages = {"invalid": _("Give a web address, such as https://example.org/demo.")}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=500, assume_scheme="https", **kwargs)


class Tags(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        typed = (
            " ".join(tag.split()) for tag in super().clean(self.prepare_value(value)).split(",")
        )
        tags = list({fold(tag): tag for tag in typed if fold(tag)}.values())
        if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
            raise ValidationError(_("Give up to 10 tags of up to 40 characters, between commas."))
        return tags


def entry_fields(event: Event) -> Fields:
    """`required` says what a submission needs. A draft may lack anything."""
    tracks, prizes = _tracks(event.pk), _opt_in_prizes(event.pk)
    fields: Fields = {
        "title": forms.CharField(label=_("Name"), max_length=200),
        "summary": forms.CharField(label=_("Tagline"), max_length=1000, required=False),
        "description": LongText(
            label=_("Description"),
            max_length=50_000,
            required=False,
            help_text=_("Markdown works here."),
        ),
        "track": forms.ChoiceField(
            label=_("Track"), choices=[("", _("Choose one")), *tracks], required=len(tracks) > 1
        ),
        "tags": Tags(label=_("Tags"), required=False, help_text=_("Between commas: python, maps")),
        **{name: Link(label=label, required=False) for name, label in LINKS.items()},
        "prizes": forms.MultipleChoiceField(
            label=_("Also compete for"),
            choices=prizes,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
    }
    return fields | {question.key: _answer_field(question) for question in _questions(event.pk)}


def cleaned(fields: Fields, values: Mapping[str, Any], *, complete: bool) -> Content:
    """The given values, checked and in their stored form; or, if `complete`, every field's."""
    content: Content = {}
    errors: dict[str, Any] = {
        name: [_("There is no such field.")] for name in values.keys() - fields
    }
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


def _answer_field(question: Question) -> forms.Field:
    audience = (
        _("Shown in the gallery.") if question.public else _("Only for judges and organizers.")
    )
    common: dict[str, Any] = {
        "label": question.name,
        "required": question.required,
        "help_text": f"{question.help} {audience}".strip(),
    }
    match question.kind:
        case Question.Kind.CHOICE:
            options = [(option, option) for option in question.options]
            return forms.ChoiceField(choices=[("", _("Choose one")), *options], **common)
        case Question.Kind.URL:
            return Link(**common)
        case Question.Kind.CHECKBOX:
            return forms.BooleanField(**common)
    return LongText(max_length=5000, widget=forms.Textarea({"rows": 3}), **common)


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
