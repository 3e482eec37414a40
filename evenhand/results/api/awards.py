from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.tabular.writer import csv_response
from evenhand.results import selectors
from evenhand.results.api.results import AwardSerializer, StandingSerializer
from evenhand.results.awards import proposals
from evenhand.results.scorecards import own_scorecards
from evenhand.results.services.awards import settle_tie, unsettle_tie
from evenhand.results.services.tie_breaks import hold_tie_break, settle_by_tie_break
from events.access import Access, Permission
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.permissions import allow
from judging.api.rounds import RoundSerializer
from judging.selectors import runs
from judging.services.rounds import editable_round


class CandidateSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    chance = serializers.FloatField(allow_null=True, help_text="Of beating the last winner.")


class DecisionSerializer(serializers.Serializer[Any]):
    chosen = serializers.ListField(
        child=serializers.CharField(), help_text="Tied projects. All of them share the prize."
    )
    reason = serializers.CharField(max_length=1000, allow_blank=True, default="")


class ProposalSerializer(serializers.Serializer[Any]):
    prize = IdField("prize")
    winners = CandidateSerializer(many=True)
    passed_over = CandidateSerializer(many=True)
    tied = CandidateSerializer(many=True, help_text="Publishing waits until this is empty.")
    contested_places = serializers.IntegerField()
    decision = DecisionSerializer(allow_null=True)
    tie_break = IdField("tie_break")


class CriterionMeanSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    high = serializers.IntegerField()
    mean = serializers.FloatField(allow_null=True, help_text="Null with under two marks.")
    everyone = serializers.FloatField(allow_null=True, help_text="The mean of all entries.")


class ScorecardSerializer(serializers.Serializer[Any]):
    round = IdField("round")
    version = serializers.IntegerField()
    replaced = serializers.BooleanField()
    standing = StandingSerializer()
    out_of = serializers.IntegerField()
    awards = serializers.ListField(child=serializers.CharField())
    criteria = CriterionMeanSerializer(many=True)
    feedback = serializers.ListField(child=serializers.CharField())


class Proposals(Endpoint):
    serializer_class = ProposalSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """Who would win each prize by this ranking."""
        return self.page(proposals(self.access, runs.finished_run(self.access, round_id, number)))


class TieDecision(Endpoint):
    serializer_class = DecisionSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, **ids: Any) -> Response:
        """Settle a tie for a prize."""
        editable_round(self.access, ids["round_id"])
        settle_tie(self.access, **ids, **self.body())
        return Response(status=204)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, **ids: Any) -> Response:
        """Take the decision back."""
        unsettle_tie(self.access, **ids)
        return Response(status=204)


class TieBreak(Endpoint):
    serializer_class = RoundSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, **ids: Any) -> Response:
        """Open a short pairwise round among the tied projects, unless this tie has one."""
        return self.one(hold_tie_break(self.access, **ids))


class TieBreakDecision(Endpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, **ids: Any) -> Response:
        """Close the tie-break, and settle the tie by its result."""
        settle_by_tie_break(self.access, **ids)
        return Response(status=204)


class Awards(Endpoint):
    serializer_class = AwardSerializer

    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The published winners."""
        selectors.pick(list(selectors.publications(self.access)), None, None)
        return self.page(selectors.current_awards(self.access))


class Scorecards(Endpoint):
    serializer_class = ScorecardSerializer

    @paged
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """What your team learns from the published results."""
        return self.page(own_scorecards(self.access))


def awards_csv(access: Access) -> StreamingHttpResponse:
    """The published winners, with their members' addresses."""
    access.require(Permission.MANAGE)
    awards = selectors.current_awards(access).prefetch_related("project__team__members")
    rows = (
        [
            *(award.prize_name, award.project.external_id, award.title, award.project.team.name),
            "; ".join(member.email for member in award.project.team.members.all()),
            *(award.shared, award.reason),
        ]
        for award in awards
    )
    header = ["prize", "project", "title", "team", "members", "shared", "reason"]
    return csv_response(f"{access.event.slug}-awards.csv", header, rows)
