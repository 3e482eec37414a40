from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.api.views import UploadSerializer
from events.web.api.base import Endpoint, paged, repeatable
from events.web.api.permissions import allow
from submissions.api.projects import ProjectEndpoint
from submissions.api.serializers import ContentSerializer, content_from_api, content_to_api
from submissions.fields import IMAGE_FIELDS
from submissions.models import Draft
from submissions.selectors.teams import earlier_texts, own_draft
from submissions.services import images
from submissions.services.attachments import attach_file, detach_file
from submissions.services.drafts import SeenState, restore_text, save_draft
from submissions.services.projects import retract_project, submit_draft
from submissions.services.teams import start_entry
from submissions.services.window import require_open


class DraftSerializer(ContentSerializer):
    revision = serializers.IntegerField(
        help_text="Send the revision that you read. Without it, only empty fields can be set."
    )
    submitted = serializers.BooleanField(read_only=True, help_text="It equals the latest version.")


class ImageUploadSerializer(UploadSerializer):
    thumbnail = serializers.BooleanField(default=False)


class EarlierTextSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    field = serializers.CharField(read_only=True)
    text = serializers.CharField(read_only=True)
    replaced_at = serializers.DateTimeField(read_only=True)


class DraftEndpoint(Endpoint):
    serializer_class = DraftSerializer

    def draft(self, draft: Draft) -> Response:
        state = {"revision": draft.revision, "submitted": draft.is_submitted}
        reworded = {
            question.key: question.as_worded_now(draft.content[question.key])
            for question in self.access.event.questions.exclude(reworded={})
            if question.key in draft.content
        }
        return self.one(content_to_api(draft.content | reworded) | state)


class OwnDraft(DraftEndpoint):
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """Your team's draft."""
        return self.draft(own_draft(self.access))

    @allow(Permission.ENTER)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the draft. Judges see it only once it is submitted."""
        start_entry(self.access)
        values = content_from_api(self.body())
        seen = SeenState(revision=values.pop("revision", None))
        return self.draft(save_draft(self.access, values=values, seen=seen))


class DraftHistory(Endpoint):
    serializer_class = EarlierTextSerializer

    @paged
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """What the draft's texts said before they were changed, the newest first."""
        return self.page(earlier_texts(self.access))

    @extend_schema(responses={204: None})
    @repeatable
    @allow(Permission.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Put one of them back into the draft."""
        require_open(self.access)
        restore_text(self.access, text_id=self.body()["external_id"])
        return Response(status=204)


class DraftImages(DraftEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImageUploadSerializer)
    @repeatable
    @allow(Permission.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Add a picture to the draft. The same file again changes nothing."""
        start_entry(self.access)
        body = self.body(ImageUploadSerializer)
        return self.draft(
            images.add_image(self.access, upload=body["file"], as_thumbnail=body["thumbnail"])
        )


class RemovalSerializer(serializers.Serializer[Any]):
    only = serializers.ChoiceField(
        list(IMAGE_FIELDS), required=False, help_text="Where a picture is both, the one to remove."
    )


class DraftImage(DraftEndpoint):
    @extend_schema(parameters=[RemovalSerializer])
    @allow(Permission.ENTER)
    def delete(self, request: Request, slug: str, image_id: str) -> Response:
        """Take a picture out of the draft."""
        query = RemovalSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        images.remove_image(self.access, image_id=image_id, **query.validated_data)
        return Response(status=204)


class FileUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="Of a kind and a size that the question allows.")


class DraftFile(DraftEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FileUploadSerializer)
    @repeatable
    @allow(Permission.ENTER)
    def put(self, request: Request, slug: str, question_id: str) -> Response:
        """Answer a question with a file. The answer then reads as the file's SHA-256."""
        start_entry(self.access)
        upload = self.body(FileUploadSerializer)["file"]
        return self.draft(attach_file(self.access, question_id=question_id, upload=upload))

    @allow(Permission.ENTER)
    def delete(self, request: Request, slug: str, question_id: str) -> Response:
        """Take a question's file out of the draft."""
        detach_file(self.access, question_id=question_id)
        return Response(status=204)


class Submission(ProjectEndpoint):
    @extend_schema(request=None)
    @allow(Permission.ENTER)
    def put(self, request: Request, slug: str) -> Response:
        """Submit the draft as the entry's next version."""
        return self.project(submit_draft(self.access))

    @allow(Permission.ENTER)
    def delete(self, request: Request, slug: str) -> Response:
        """Take the entry back. The draft and the versions stay."""
        retract_project(self.access)
        return Response(status=204)
