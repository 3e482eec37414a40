from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.models import max_length
from evenhand.core.times import request_time
from events.access import Access, Permission
from events.api.views import ConsentsSerializer
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.columns import ColumnSerializer, Row
from events.web.api.filters import IdFilter
from events.web.api.permissions import Caller, allow
from submissions.api.eligibility import RulingSerializer
from submissions.models import Membership, Team
from submissions.selectors import projects, teams
from submissions.services import teams as services
from submissions.services.window import require_in_time


class MemberSerializer(serializers.Serializer[Membership]):
    id = serializers.CharField(source="person.external_id")
    name = serializers.CharField(source="person")
    captain = serializers.BooleanField(source="is_captain")


class TeamSerializer(ColumnSerializer[Team]):
    id = IdField()
    name = serializers.CharField(max_length=max_length(Team, "name"))
    members = MemberSerializer(source="memberships", many=True, read_only=True)
    deadline = serializers.DateTimeField(read_only=True)
    extension_reason = serializers.CharField(read_only=True)

    computed, needs = ("members", "deadline"), ("pk", "extended_until")

    @classmethod
    def compute(cls, rows: list[Row], access: Access) -> None:
        close, by_pk = access.event.submissions_close, {row["pk"]: row for row in rows}
        for row in rows:
            row["deadline"], row["members"] = max(close, row["extended_until"] or close), []
        members = Membership.objects.filter(team__in=by_pk).values_list(
            "team", "is_captain", "person__external_id", "person__name", "person__email"
        )
        for pk, captain, id, name, email in members:
            by_pk[pk]["members"].append({"id": id, "name": name or email or id, "captain": captain})


class OwnTeamSerializer(TeamSerializer):
    invite_url = serializers.SerializerMethodField(help_text="Null for a token that can only read.")
    rulings = serializers.SerializerMethodField()

    def get_invite_url(self, team: Team) -> str | None:
        return None if self.context["view"].access.by_read_token else teams.invite_url(team)

    @extend_schema_field(RulingSerializer(many=True))
    def get_rulings(self, team: Team) -> Any:
        rulings: Any = projects.rulings_for(self.context["view"].access, team)
        return RulingSerializer(rulings, many=True).data


class CaptainSerializer(serializers.Serializer[Any]):
    person = serializers.CharField(source="person_id")


class ExtensionSerializer(serializers.Serializer[Any]):
    until = serializers.DateTimeField(allow_null=True, help_text="Null ends the extension.")
    reason = serializers.CharField(
        max_length=max_length(Team, "extension_reason"), allow_blank=True, default=""
    )


class OwnTeamEndpoint(Endpoint):
    serializer_class = OwnTeamSerializer

    def body(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        require_in_time(self.access.event, teams.own_team(self.access), request_time())
        return super().body(*args, **kwargs)


class OwnTeam(OwnTeamEndpoint):
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """Your team, with its invite link."""
        return self.one(teams.require_team(self.access))

    @creates
    @allow(Permission.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Start a team."""
        return self.one(services.create_team(self.access, **self.body()), status=201)

    @allow(Permission.ENTER)
    def put(self, request: Request, slug: str) -> Response:
        """Rename your team."""
        return self.one(services.rename_team(self.access, **self.body()))


class InviteLink(OwnTeamEndpoint):
    @extend_schema(request=None)
    @allow(Permission.ENTER)
    def post(self, request: Request, slug: str) -> Response:
        """Replace the invite link, which cancels the old one."""
        return self.one(services.replace_invite_link(self.access))


class Captain(OwnTeamEndpoint):
    @extend_schema(request=CaptainSerializer)
    @allow(Permission.ENTER)
    def put(self, request: Request, slug: str) -> Response:
        """Make another member the captain."""
        return self.one(services.transfer_captaincy(self.access, **self.body(CaptainSerializer)))


class Member(OwnTeamEndpoint):
    @allow(Permission.ENTER)
    def delete(self, request: Request, slug: str, member_id: str) -> Response:
        """Leave, with your own id; or, as captain, remove somebody."""
        services.remove_member(self.access, person_id=member_id)
        return Response(status=204)


class Joining(Endpoint):
    serializer_class = TeamSerializer

    @extend_schema(request=ConsentsSerializer)
    @allow(Caller.ACCOUNT)
    def post(self, request: Request, token: str) -> Response:
        """Join a team. `token` is the last part of its invite link."""
        body = self.body(ConsentsSerializer)
        return self.one(services.join_team(request.user, token=token, **body))


class TeamFilter(filters.FilterSet):
    name = filters.CharFilter(lookup_expr="icontains", help_text="A part of it.")
    member = IdFilter("members")


class TeamList(Endpoint):
    serializer_class = TeamSerializer
    filterset_class = TeamFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every team, with its members."""
        return self.page(teams.teams(self.access))


class TeamDetail(Endpoint):
    serializer_class = TeamSerializer

    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, team_id: str) -> Response:
        """Rename any team, after the deadline too."""
        return self.one(services.correct_team_name(self.access, team_id=team_id, **self.body()))


class Extension(Endpoint):
    serializer_class = TeamSerializer

    @extend_schema(request=ExtensionSerializer)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, team_id: str) -> Response:
        """Give one team a later deadline."""
        body = self.body(ExtensionSerializer)
        return self.one(services.extend_deadline(self.access, team_id=team_id, **body))
