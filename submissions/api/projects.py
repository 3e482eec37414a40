from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.paging import PagedValues
from events.access import Permission
from events.api.catalogue import CatalogueDetail, CatalogueList
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.permissions import allow
from submissions.api.serializers import ContentSerializer, content_from_api, content_to_api
from submissions.models import Project, ProjectVersion, Question
from submissions.selectors import projects
from submissions.services.projects import submit_new_project
from submissions.services.questions import QUESTIONS
from submissions.services.window import require_open
from submissions.views.gallery import FILTERS, file_response

CARD_COLUMNS = {
    "id": "external_id",
    "title": "version__title",
    "summary": "version__summary",
    "thumbnail": "version__thumbnail",
    "track": "track__external_id",
    "team": "team__external_id",
    "team_name": "team__name",
}


class CardSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    thumbnail = serializers.CharField(help_text="An image's id, or empty.")
    track = serializers.CharField()
    team = serializers.CharField()
    team_name = serializers.CharField()


class ProjectSerializer(ContentSerializer):
    id = serializers.CharField()
    status = serializers.CharField(help_text="submitted, withdrawn or disqualified.")
    duplicate_of = serializers.CharField(allow_null=True)
    team = serializers.CharField()
    team_name = serializers.CharField()
    version = serializers.IntegerField()
    submitted_at = serializers.DateTimeField()
    receipt = serializers.CharField(required=False, help_text="For the team and the organizers.")


class VersionSerializer(serializers.Serializer[ProjectVersion]):
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    receipt = serializers.CharField()
    correction = serializers.CharField(
        help_text="Why the organizers made it. Empty if the team did."
    )
    content = serializers.SerializerMethodField()

    @extend_schema_field(ContentSerializer)
    def get_content(self, version: ProjectVersion) -> dict[str, Any]:
        return content_to_api(version.content)


class ProjectEndpoint(Endpoint):
    serializer_class = ProjectSerializer

    def project(self, project: Project, *, status: int = 200, judged: bool = False) -> Response:
        """Respond with the latest version. Whoever has it to judge gets every answer."""
        version, private = (
            project.latest,
            projects.is_member_or_organizer(self.access, project.team),
        )
        answers = projects.answers(self.access, version, private=private or judged)
        hidden = projects.hides_teams(self.access) and not private
        shown = content_to_api(version.content) | {
            "answers": {question.external_id: answer for question, answer in answers},
            "id": project.external_id,
            "status": project.status,
            "duplicate_of": project.duplicate_of and project.duplicate_of.external_id,
            "team": "" if hidden else project.team.external_id,
            "team_name": "" if hidden else project.team.name,
            "version": version.number,
            "submitted_at": project.submitted_at,
            **({"receipt": version.receipt} if private else {}),
        }
        return self.one(shown, status=status)


class ProjectList(ProjectEndpoint):
    @extend_schema(
        parameters=[OpenApiParameter(name) for name in FILTERS], responses=CardSerializer
    )
    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The gallery. `q` searches names, taglines, teams and tags, ignoring case and accents."""
        filters = {name: request.query_params.get(name, "") for name in FILTERS}
        cards: Any = PagedValues(
            projects.gallery(self.access, **filters),
            *projects.card_columns(self.access, *CARD_COLUMNS.values()),
        )
        page = self.paginate_queryset(cards) or []
        return self.get_paginated_response(
            [dict(zip(CARD_COLUMNS, card, strict=True)) for card in page]
        )

    @extend_schema(request=ContentSerializer, responses={201: ProjectSerializer})
    @allow(Permission.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Submit a first entry in one step. To change one, edit the draft and submit that."""
        require_open(self.access)
        values = content_from_api(self.body(ContentSerializer))
        return self.project(submit_new_project(self.access, values=values), status=201)


class ProjectDetail(ProjectEndpoint):
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str, project_id: str) -> Response:
        """An entry's latest version."""
        return self.project(projects.project(self.access, project_id))


class VersionList(Endpoint):
    serializer_class = VersionSerializer

    @paged
    @allow(Permission.ENTER, Permission.MANAGE)
    def get(self, request: Request, slug: str, project_id: str) -> Response:
        """Every submitted version with its receipt, for the team and the organizers."""
        return self.page(projects.versions(self.access, project_id))


class FileDownload(Endpoint):
    @extend_schema(
        responses={
            (200, kind): OpenApiTypes.BINARY
            for kind in ("application/pdf", "application/octet-stream")
        }
    )
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str, sha256: str) -> HttpResponseBase:
        """The file that answers a question. `sha256` is that answer."""
        return file_response(request._request, self.access, sha256)


class QuestionSerializer(serializers.ModelSerializer[Question]):
    id = IdField()

    class Meta:
        model = Question
        fields = [
            "id",
            "name",
            "help",
            "kind",
            "choices",
            "minimum",
            "maximum",
            "max_megabytes",
            "pdf_only",
            "required",
            "public",
        ]


class QuestionList(CatalogueList):
    """What the entry form asks besides the usual."""

    catalogue, serializer_class = QUESTIONS, QuestionSerializer


class QuestionDetail(CatalogueDetail):
    """One question of the entry form."""

    catalogue, serializer_class = QUESTIONS, QuestionSerializer
