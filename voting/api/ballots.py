"""The voters' API.

Every write is `repeatable`: an Idempotency-Key would store the ballot beside the caller's account.
"""

import secrets
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Invalid
from evenhand.core.models import max_length_of
from events.access import Permission
from events.models import User
from events.web.api.base import Endpoint, paged, repeatable
from events.web.api.permissions import allow
from voting.models import Poll
from voting.models.polls import MAX_BUDGET
from voting.selectors.ballots import ShuffledProjects, own_ballot
from voting.selectors.polls import poll_of, require_open
from voting.services.admission import (
    MAX_ATTEMPT,
    MAX_TYPED_CODE,
    MIN_ATTEMPT,
    admit_by_link,
    mail_link,
    spend_code,
)
from voting.services.ballots import change_ballot
from voting.voters import Voter, as_visitor, origin_of, require_voter

PASS = OpenApiParameter(
    "Ballot-Pass", location="header", description="For voters who are not known by an account."
)


class BallotSerializer(serializers.Serializer[Any]):
    votes = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_BUDGET),
        help_text="By project id.",
    )
    spent = serializers.IntegerField(read_only=True)
    left = serializers.IntegerField(read_only=True)


class BallotCardSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    thumbnail = serializers.CharField(help_text="An image's id, or empty.")
    track_name = serializers.CharField(source="track")
    team_name = serializers.CharField()
    own = serializers.BooleanField(help_text="By the team of the account that is signed in.")


class BallotPassSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(
        required=False, write_only=True, max_length=max_length_of(User, "email")
    )
    code = serializers.CharField(required=False, write_only=True, max_length=MAX_TYPED_CODE)
    attempt = serializers.CharField(
        required=False,
        write_only=True,
        min_length=MIN_ATTEMPT,
        max_length=MAX_ATTEMPT,
        help_text="A random secret. With the same one, a code whose answer was lost works again.",
    )
    ballot_pass = serializers.CharField(read_only=True)


class VoterEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.access = vars(request._request)["access"] = as_visitor(self.access)

    def voter(self) -> Voter:
        ballot_pass = self.request.headers.get(PASS.name, "")
        return require_voter(self.access, poll_of(self.access), ballot_pass)


@extend_schema(parameters=[PASS])
class OwnBallot(VoterEndpoint):
    serializer_class = BallotSerializer

    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The caller's own ballot, until the result is published."""
        return self.one(own_ballot(self.voter()))

    @repeatable
    @allow(Permission.VIEW)
    def put(self, request: Request, slug: str) -> Response:
        """Replace the whole ballot."""
        return self.change(replace=True)

    @repeatable
    @allow(Permission.VIEW)
    def patch(self, request: Request, slug: str) -> Response:
        """Set the votes of the projects named, where 0 takes them back."""
        return self.change(replace=False)

    def change(self, *, replace: bool) -> Response:
        voter, origin = self.voter(), origin_of(self.request)
        require_open(voter.poll)
        votes = self.body().get("votes", {})
        return self.one(change_ballot(self.access, voter, origin, votes=votes, replace=replace))


class BallotProjects(VoterEndpoint):
    serializer_class = BallotCardSerializer

    @extend_schema(parameters=[PASS, OpenApiParameter("q"), OpenApiParameter("track")])
    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The projects in this voter's own random order, which never changes."""
        voter = self.voter()
        require_open(voter.poll)
        filters = {name: request.query_params.get(name, "") for name in ("q", "track")}
        return self.page(ShuffledProjects(self.access, voter, **filters))


class BallotPasses(VoterEndpoint):
    serializer_class = BallotPassSerializer

    @extend_schema(responses={201: BallotPassSerializer, 202: None})
    @repeatable
    @allow(Permission.VIEW)
    def post(self, request: Request, slug: str) -> Response:
        """Get a ballot pass: for nothing with an open link, for a `code`, or mailed to `email`."""
        poll, origin = poll_of(self.access), origin_of(request)
        require_open(poll)
        given = self.body()
        if poll.mode in (Poll.Mode.EMAIL, Poll.Mode.CODE) and poll.mode not in given:
            raise Invalid({poll.mode: [serializers.Field.default_error_messages["required"]]})
        if poll.mode == Poll.Mode.EMAIL:
            mail_link(self.access, origin, email=given["email"])
            return Response(status=202)
        if poll.mode == Poll.Mode.CODE:
            attempt = given.get("attempt") or secrets.token_urlsafe()
            voter = spend_code(self.access, origin, code=given["code"], attempt=attempt)
            return self.one(voter, status=201)
        return self.one(admit_by_link(self.access), status=201)
