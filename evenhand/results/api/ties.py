"""One ranking's proposals, and its ties."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.results.api.outcome import CandidateSerializer, candidates
from evenhand.results.api.serializers import reason_field
from evenhand.results.outcome import PrizeOutcome
from evenhand.results.release import board, whole_release
from evenhand.results.services import decisions
from evenhand.results.services.tie_breaks import hold_tie_break, settle_by_tie_break, tie_breaks_for
from events.access import Permission
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.permissions import allow
from judging.api.rounds import RoundSerializer
from judging.models import RankingRun
from judging.selectors import runs
from judging.services.rounds import editable_round


class DecisionSerializer(serializers.Serializer[Any]):
    chosen = serializers.ListField(
        child=serializers.CharField(), help_text="Tied projects. All of them share the prize."
    )
    reason = reason_field()


class ProposalSerializer(serializers.Serializer[Any]):
    prize = IdField("prize")
    winners = CandidateSerializer(many=True)
    passed_over = CandidateSerializer(many=True)
    tied = CandidateSerializer(many=True, help_text="Publishing waits until this is empty.")
    contested_places = serializers.IntegerField()
    decision = DecisionSerializer(allow_null=True)
    tie_break = IdField("tie_break")


class Proposals(Endpoint):
    serializer_class = ProposalSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str, number: int) -> Response:
        """Who would win each of the round's prizes by this ranking."""
        run = runs.finished_run(self.access, round_id, number)
        release, prizes = board(self.access), set(run.round.decided_prizes())
        if all(ranking.run != run for ranking in release.rankings):
            release = whole_release(self.access, using=run)
        own = [outcome for outcome in release.outcomes if outcome.prize in prizes]
        tie_breaks = tie_breaks_for(self.access.event, own)
        return self.page([_proposal(o) | {"tie_break": tie_breaks.get(o.prize)} for o in own])


class TieEndpoint(Endpoint):
    def current_run(self) -> RankingRun:
        editable_round(self.access, self.kwargs["round_id"])
        run = runs.finished_run(self.access, self.kwargs["round_id"], self.kwargs["number"])
        runs.require_current(run)
        return run


class TieDecision(TieEndpoint):
    serializer_class = DecisionSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str, **ids: Any) -> Response:
        """Settle a tie for a prize."""
        decisions.settle_tie(self.access, run=self.current_run(), prize_id=prize_id, **self.body())
        return Response(status=204)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, prize_id: str, **ids: Any) -> Response:
        """Take the decision back."""
        editable_round(self.access, ids["round_id"])
        decisions.withdraw_decision(self.access, prize_id=prize_id)
        return Response(status=204)


class TieBreak(TieEndpoint):
    serializer_class = RoundSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str, **ids: Any) -> Response:
        """Open a short pairwise round among the tied projects, unless this tie has one."""
        return self.one(hold_tie_break(self.access, prize_id=prize_id, run=self.current_run()))


class TieBreakDecision(TieEndpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, prize_id: str, **ids: Any) -> Response:
        """Close the tie-break, and settle the tie by its result."""
        settle_by_tie_break(self.access, prize_id=prize_id, run=self.current_run())
        return Response(status=204)


def _proposal(outcome: PrizeOutcome) -> dict[str, Any]:
    is_open = outcome.has_open_tie
    return {
        "prize": outcome.prize,
        "winners": candidates(outcome.winners, {}),
        "passed_over": candidates(
            (passed.project for passed in outcome.passed_over if passed.cause != "ladder"), {}
        ),
        "tied": candidates(outcome.tied, outcome.tied) if is_open else [],
        "contested_places": outcome.contested_places if is_open else 0,
        "decision": outcome.decision,
    }
