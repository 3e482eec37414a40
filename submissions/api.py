from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import May
from events.api.base import Endpoint, IdField, paged
from events.api.permissions import allow
from submissions import selectors, services
from submissions.models import Project, ProjectVersion


class EntrySerializer(serializers.ModelSerializer[ProjectVersion]):
    track = serializers.CharField(required=False, help_text="Needed if the event has several.")

    class Meta:
        model = ProjectVersion
        fields = [*ProjectVersion.CONTENT, "track"]


class ProjectSerializer(serializers.Serializer[Project]):
    id = IdField()
    title = serializers.CharField(source="version.title")
    summary = serializers.CharField(source="version.summary")
    repo_url = serializers.CharField(source="version.repo_url")
    track = IdField("track")
    team = IdField("team")
    team_name = serializers.CharField(source="team.name")
    version = serializers.IntegerField(source="version.number")
    submitted_at = serializers.DateTimeField()


class ProjectDetailSerializer(ProjectSerializer):
    description = serializers.CharField(source="version.description", help_text="Markdown.")
    duplicate_of = IdField("duplicate_of")


class Submitting(Endpoint):
    def submit(self, project_id: str | None) -> Any:
        services.require_open(self.access)
        content = self.body(EntrySerializer)
        project = services.submit_project(
            self.access, project_id=project_id, track_id=content.pop("track", ""), content=content
        )
        return ProjectDetailSerializer(project).data


class ProjectList(Submitting):
    serializer_class = ProjectSerializer

    @extend_schema(parameters=[OpenApiParameter("track", description="A track's id.")])
    @paged
    @allow(May.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        projects = selectors.gallery(self.access, track_id=request.query_params.get("track"))
        return self.page(projects.defer("version__description"))

    @extend_schema(request=EntrySerializer, responses={201: ProjectDetailSerializer})
    @allow(May.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Submit your team's entry."""
        return Response(self.submit(None), status=201)


class ProjectDetail(Submitting):
    serializer_class = ProjectDetailSerializer

    @allow(May.VIEW)
    def get(self, request: Request, slug: str, project_id: str) -> Response:
        return self.one(selectors.project(self.access, project_id))

    @extend_schema(request=EntrySerializer)
    @allow(May.ENTER)
    def put(self, request: Request, slug: str, project_id: str) -> Response:
        """Submit a new version of your team's entry."""
        selectors.own_project(self.access, project_id)
        return Response(self.submit(project_id))


urlpatterns = [
    path("projects", ProjectList.as_view(), name="projects"),
    path("projects/<slug:project_id>", ProjectDetail.as_view(), name="project"),
]
