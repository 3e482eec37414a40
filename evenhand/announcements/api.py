from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.announcements import selectors, services
from evenhand.announcements.models import Announcement, Group
from events.access import Permission
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.permissions import allow
from judging.floor.api.phone import PhoneEndpoint


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    id = IdField()
    audience = serializers.ChoiceField(Group.choices)

    class Meta:
        model = Announcement
        fields = ["id", "audience", "subject", "body", "created_at", "recipients"]
        read_only_fields = ["created_at", "recipients"]


class OwnAnnouncementSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    subject = serializers.CharField()
    body = serializers.CharField()
    created_at = serializers.DateTimeField()
    outdated = serializers.BooleanField(
        source="is_outdated", help_text="The outcome that it tells of has since changed for you."
    )


class AnnouncementPreviewSerializer(serializers.Serializer[Any]):
    recipients = serializers.IntegerField(source="announcement.recipients")
    mails = serializers.IntegerField(help_text="How many of them would also be mailed.")
    example = OwnAnnouncementSerializer(
        allow_null=True, help_text="As the first of them would read it."
    )


class Announcements(Endpoint):
    serializer_class = AnnouncementSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """What has been announced, the newest first."""
        return self.page(selectors.announcements(self.access))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Send an announcement.

        It may hold {name}, {event} and {results}; to teams also {team}, {project} and {table}; and
        to winners {prize}.
        """
        return self.one(services.announce(self.access, **self.body()), status=201)


class AnnouncementPreview(Endpoint):
    serializer_class = AnnouncementPreviewSerializer

    @extend_schema(request=AnnouncementSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Whom an announcement would reach, and how it would read."""
        body = self.body(AnnouncementSerializer)
        return self.one(services.preview_announcement(self.access, **body))


class AnnouncementDetail(Endpoint):
    serializer_class = AnnouncementSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, announcement_id: str) -> Response:
        """Take it off everybody's pages, and stop any mail that is not queued yet."""
        services.withdraw_announcement(self.access, announcement_id=announcement_id)
        return Response(status=204)


class OwnAnnouncements(PhoneEndpoint):
    serializer_class = OwnAnnouncementSerializer

    @paged
    @allow(Permission.ENTER, Permission.JUDGE, Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """The announcements to you, the newest first."""
        return self.page(selectors.own_messages(self.access))
