"""An entry's content as the API spells it: answers nested, and no field left out."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from events.web.api.typed import schema_of
from submissions.models import Content


def text() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True)


@extend_schema_field(schema_of(dict[str, str | bool]))
class AnswersField(serializers.DictField):
    pass


class ContentSerializer(serializers.Serializer[Any]):
    title = text()
    summary = text()
    description = text()
    track = text()
    tags = serializers.ListField(child=serializers.CharField(), required=False, max_length=100)
    repo_url = text()
    live_url = text()
    video_url = text()
    prizes = serializers.ListField(child=serializers.CharField(), required=False, max_length=200)
    answers = AnswersField(required=False, help_text="Text or true, by question id.")
    thumbnail = serializers.CharField(read_only=True, help_text="An image's id, or empty.")
    images = serializers.ListField(child=serializers.CharField(), read_only=True)

    def validate_answers(self, answers: dict[str, Any]) -> dict[str, Any]:
        if not all(isinstance(answer, str | bool) for answer in answers.values()):
            raise serializers.ValidationError("An answer is text, true or false.")
        for text in [*answers, *answers.values()]:
            if isinstance(text, str):
                serializers.CharField(allow_blank=True).run_validation(text)
        return answers


def flat(body: dict[str, Any]) -> Content:
    answers = body.pop("answers", {})
    return body | {f"answers.{question}": answer for question, answer in answers.items()}


def nested(content: Content) -> dict[str, Any]:
    lists = {"tags", "prizes", "images"}
    shaped = {
        name: content.get(name, [] if name in lists else "")
        for name in ContentSerializer._declared_fields
    }
    shaped["answers"] = {
        name.removeprefix("answers."): value
        for name, value in content.items()
        if name.startswith("answers.")
    }
    return shaped
