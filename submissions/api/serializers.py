"""A project's content in the API: answers are nested, and no field is left out."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from events.web.api.typed import schema_of
from submissions.fields import IMAGE, IMAGE_FIELDS, INPUT_FIELDS, PROJECT_FIELDS, FieldKind
from submissions.models import Content
from submissions.models.questions import ANSWER_PREFIX


@extend_schema_field(schema_of(dict[str, str | bool]))
class AnswersField(serializers.DictField):
    pass


class ContentSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            **{name: _serializer_field(field.kind) for name, field in INPUT_FIELDS.items()},
            "answers": AnswersField(
                required=False,
                help_text='Text or true, by question id. A number is text: "12.5".'
                " A file is its SHA-256.",
            ),
            **{name: _serializer_field(field.kind) for name, field in IMAGE_FIELDS.items()},
            **super().get_fields(),
        }

    def validate_answers(self, answers: dict[str, Any]) -> dict[str, Any]:
        for text in [*answers, *answers.values()]:
            check_answer(text)
        return answers


def check_answer(answer: object) -> None:
    if isinstance(answer, str):
        serializers.CharField(allow_blank=True).run_validation(answer)
    elif not isinstance(answer, bool):
        raise serializers.ValidationError("An answer is text, true or false. Quote a number.")


def _serializer_field(kind: FieldKind) -> Any:
    """Return a field that checks only the type. The services check the rest, as for the form."""
    options: dict[str, Any] = {"required": False, "read_only": not kind.form_class}
    if kind == IMAGE:
        return serializers.CharField(help_text="An image's id, or empty.", **options)
    if kind.value_type is str:
        return serializers.CharField(allow_blank=True, **options)
    return serializers.ListField(
        child=serializers.CharField(), max_length=kind.max_items, **options
    )


def content_from_api(body: dict[str, Any]) -> Content:
    answers = body.pop("answers", {})
    return body | {ANSWER_PREFIX + question: answer for question, answer in answers.items()}


def content_to_api(content: Content) -> dict[str, Any]:
    answers = {
        name.removeprefix(ANSWER_PREFIX): value
        for name, value in sorted(content.items())  # Each database keeps its own order.
        if name.startswith(ANSWER_PREFIX)
    }
    values = {name: content.get(name, f.kind.value_type()) for name, f in PROJECT_FIELDS.items()}
    return {name: values[name] for name in INPUT_FIELDS} | {"answers": answers} | values
