from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import repeatable
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from submissions.api.drafts import FileUploadSerializer
from submissions.api.projects import ProjectEndpoint
from submissions.api.serializers import check_answer
from submissions.services.attachments import correct_file
from submissions.services.corrections import MAX_REASON, correct_answer


@extend_schema_field(schema_of(str | bool))
class AnswerField(serializers.JSONField):
    pass


class CorrectionSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON, help_text="The team reads it.")


class AnswerCorrectionSerializer(CorrectionSerializer):
    answer = AnswerField(
        validators=[check_answer], help_text='Text or true. A number is text: "12.5".'
    )


class FileCorrectionSerializer(CorrectionSerializer, FileUploadSerializer):
    pass


class CorrectedAnswer(ProjectEndpoint):
    @extend_schema(request=AnswerCorrectionSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, **ids: Any) -> Response:
        """Correct an answer, at any time, as a new version. Reviews stay as they are."""
        body = self.body(AnswerCorrectionSerializer)
        return self.project(correct_answer(self.access, **ids, **body))


class CorrectedFile(ProjectEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FileCorrectionSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, **ids: Any) -> Response:
        """Attach or replace an entry's file, at any time, as a new version."""
        body = self.body(FileCorrectionSerializer)
        return self.project(
            correct_file(self.access, **ids, upload=body["file"], reason=body["reason"])
        )
