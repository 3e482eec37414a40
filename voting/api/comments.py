from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.filters import BooleanFilter, IdFilter
from events.web.api.permissions import allow
from submissions.selectors import projects
from voting.models import Comment, CommentReport
from voting.selectors.comments import comments_on, moderation_queue
from voting.services import comments as services


class CommentSerializer(serializers.ModelSerializer[Comment]):
    id = IdField()
    author = serializers.CharField(source="author_name", read_only=True)
    badge = serializers.CharField(read_only=True, help_text="team, organizer or empty.")

    class Meta:
        model = Comment
        fields = ["id", "author", "badge", "text", "created_at", "edited_at", "hidden"]
        read_only_fields = ["created_at", "edited_at", "hidden"]


class CommentReportSerializer(serializers.ModelSerializer[CommentReport]):
    class Meta:
        model = CommentReport
        fields = ["reason", "quoted"]
        read_only_fields = ["quoted"]


class ModeratedCommentSerializer(CommentSerializer):
    project = IdField("project")
    reports = CommentReportSerializer(source="first_reports", many=True, help_text="Up to five.")

    class Meta(CommentSerializer.Meta):
        fields = [*CommentSerializer.Meta.fields, "project", "reports"]


class ModerationSerializer(serializers.Serializer[Any]):
    hidden = serializers.BooleanField()


class Comments(Endpoint):
    serializer_class = CommentSerializer

    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str, project_id: str) -> Response:
        """A project's comments, newest first. Blind judging holds back all but one's own."""
        return self.page(comments_on(self.access, projects.project(self.access, project_id)))

    @creates
    @allow(Permission.VIEW)
    def post(self, request: Request, slug: str, project_id: str) -> Response:
        """Comment, in plain text. It takes an account."""
        services.require_open_to_comments(self.access)
        comment = services.add_comment(self.access, project_id=project_id, **self.body())
        return self.one(comment, status=201)


class OwnComment(Endpoint):
    serializer_class = CommentSerializer

    @allow(Permission.VIEW)
    def put(self, request: Request, slug: str, **ids: str) -> Response:
        """Edit one's own comment."""
        services.own_comment(self.access, **ids)
        services.require_open_to_comments(self.access)
        return self.one(services.edit_comment(self.access, **ids, **self.body()))

    @allow(Permission.VIEW)
    def delete(self, request: Request, slug: str, **ids: str) -> Response:
        """Delete one's own comment."""
        services.delete_comment(self.access, **ids)
        return Response(status=204)


class CommentReporting(Endpoint):
    serializer_class = CommentReportSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.VIEW)
    def post(self, request: Request, slug: str, **ids: str) -> Response:
        """Report a comment to the organizers."""
        services.readable_comment(self.access, **ids)
        services.report_comment(self.access, **ids, **self.body())
        return Response(status=204)


class CommentFilter(filters.FilterSet):
    reported = BooleanFilter()
    hidden = BooleanFilter()
    project = IdFilter("project")


class AllComments(Endpoint):
    serializer_class = ModeratedCommentSerializer
    filterset_class = CommentFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every comment in the event, with its open reports."""
        return self.page(moderation_queue(self.access))


class CommentModeration(Endpoint):
    serializer_class = ModerationSerializer

    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, comment_id: str) -> Response:
        """Hide a comment or let it stand. Either answers its reports."""
        hidden = self.body()["hidden"]
        return self.one(
            services.moderate_comment(self.access, comment_id=comment_id, hidden=hidden)
        )
