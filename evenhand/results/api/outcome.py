"""The event's outcome before it is published, and people's decisions on it."""

from collections.abc import Iterable, Mapping
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.results.api.serializers import reason_field
from evenhand.results.disclosures import disclose, teams_with_organizers
from evenhand.results.models import MAX_WINNERS, Basis
from evenhand.results.outcome import PrizeOutcome, State
from evenhand.results.release import board
from evenhand.results.services import decisions
from evenhand.results.services.publishing import rank_rounds
from evenhand.results.sources import Entrant
from events.access import Permission
from events.services.catalogue import MAX_ROWS, reorder_prizes
from events.web.api.base import CountSerializer, Endpoint, IdField, paged, repeatable
from events.web.api.permissions import allow
from submissions.models import Team


class EntrantSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()


class CandidateSerializer(EntrantSerializer):
    chance = serializers.FloatField(allow_null=True, help_text="Of beating the last winner.")


class PassedOverSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="project.id")
    title = serializers.CharField(source="project.title")
    cause = serializers.CharField(help_text="ineligible, ladder or limit.")
    prize = IdField("prize")


class PrizeDecisionSerializer(serializers.Serializer[Any]):
    winners = serializers.ListField(
        child=serializers.CharField(),
        max_length=MAX_WINNERS,
        help_text="Projects' ids. More than its places share it, and none leaves it unawarded.",
    )
    reason = reason_field("Needed to go against the scores. The results show it.")


class PrizeOutcomeSerializer(serializers.Serializer[PrizeOutcome]):
    prize = IdField("prize")
    round = IdField("round")
    state = serializers.ChoiceField(State.choices)
    basis = serializers.ChoiceField(Basis.choices, help_text="Who decides it.")
    winners = EntrantSerializer(many=True, help_text="Only a proposal until it is decided.")
    tied = serializers.SerializerMethodField(help_text="Both sides of a close call.")
    runners_up = EntrantSerializer(many=True)
    passed_over = PassedOverSerializer(many=True)
    decision = PrizeDecisionSerializer(allow_null=True)
    waits_for = serializers.SerializerMethodField(help_text="Higher prizes that are still open.")

    def get_waits_for(self, outcome: PrizeOutcome) -> list[str]:
        return [prize.external_id for prize in outcome.waits_for]

    @extend_schema_field(CandidateSerializer(many=True))
    def get_tied(self, outcome: PrizeOutcome) -> list[dict[str, Any]]:
        return candidates(outcome.tied, outcome.tied)


class PrizeOrderSerializer(serializers.Serializer[Any]):
    prizes = serializers.ListField(
        source="prize_ids",
        child=serializers.CharField(),
        max_length=MAX_ROWS,
        help_text="Every prize's id, the top one first.",
    )


class DisclosureSerializer(serializers.Serializer[Team]):
    team = IdField()
    name = serializers.CharField()
    acknowledged_at = serializers.DateTimeField(source="disclosure.created_at", allow_null=True)


class Outcome(Endpoint):
    serializer_class = PrizeOutcomeSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Who would win each prize, by each round's newest ranking and by what people decided."""
        return self.page(board(self.access).outcomes)


class PrizeDecision(Endpoint):
    serializer_class = PrizeOutcomeSerializer

    @extend_schema(request=PrizeDecisionSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str) -> Response:
        """Give the prize to any projects that compete for it, or to none. Publishing shows it."""
        body = self.body(PrizeDecisionSerializer)
        return self.one(decisions.decide_prize(self.access, prize_id=prize_id, **body))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, prize_id: str) -> Response:
        """Take the decision back."""
        decisions.withdraw_decision(self.access, prize_id=prize_id)
        return Response(status=204)


class PrizeOrder(Endpoint):
    serializer_class = PrizeOrderSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str) -> Response:
        """Set the order in which the prizes are filled and shown."""
        reorder_prizes(self.access, **self.body())
        return Response(status=204)


class Rankings(Endpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Rank each round whose ranking is missing or out of date. A large one takes a job."""
        rank_rounds(self.access)
        return Response(status=204)


class CloseCalls(Endpoint):
    @extend_schema(request=None, responses=CountSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Settle every close call by the order of the scores. The results call them close."""
        return Response({"count": decisions.follow_score_order(self.access)})


class DisclosureList(Endpoint):
    serializer_class = DisclosureSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Teams that have an organizer or a site admin on them."""
        return self.page(teams_with_organizers(self.access))


class DisclosureDetail(Endpoint):
    serializer_class = DisclosureSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, team_id: str) -> Response:
        """Acknowledge it, which publishing waits for. The results say so."""
        return self.one(disclose(self.access, team_id=team_id))


def candidates(
    projects: Iterable[Entrant], chances: Mapping[Entrant, float]
) -> list[dict[str, Any]]:
    return [{"id": p.id, "title": p.title, "chance": chances.get(p)} for p in projects]
