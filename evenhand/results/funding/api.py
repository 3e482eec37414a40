from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import NotFound
from evenhand.results.api.serializers import reason_field
from evenhand.results.funding import services
from evenhand.results.funding.proposal import Certainty, Funding, Verdict
from evenhand.results.models import MAX_WINNERS, Lottery
from evenhand.results.release import board
from events.access import Permission
from events.selectors import by_id
from events.web.api.base import Endpoint, IdField, paged, repeatable
from events.web.api.permissions import allow
from judging.models.budgets import MONEY


def amounts_field(help_text: str) -> serializers.DictField:
    amount = serializers.DecimalField(allow_null=True, **MONEY)
    return serializers.DictField(child=amount, help_text=f"{help_text} Null is what it asked for.")


class BudgetSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="The id of the number question with the request.")
    total = serializers.DecimalField(**MONEY)
    currency = serializers.CharField(max_length=10, allow_blank=True, default="")


class NewBudgetSerializer(BudgetSerializer):
    name = serializers.CharField(max_length=200, help_text="The new prize's.")


class PrizeBudgetSerializer(BudgetSerializer):
    prize = IdField("prize")
    question = IdField("question")


class ApplicationSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="project.id")
    title = serializers.CharField(source="project.title")
    rank = serializers.IntegerField(allow_null=True)
    requested = serializers.DecimalField(allow_null=True, **MONEY)
    running_total = serializers.DecimalField(None, 2, allow_null=True)
    is_above_line = serializers.BooleanField()
    chance = serializers.FloatField(help_text="Of truly belonging above the line.")
    certainty = serializers.ChoiceField(Certainty.choices)
    verdict = serializers.ChoiceField(Verdict.choices, help_text="Until you decide, the line's.")
    amount = serializers.DecimalField(allow_null=True, **MONEY)


class FundingSerializer(serializers.Serializer[Any]):
    funded = amounts_field("Amounts by project.")
    waitlist = serializers.ListField(
        child=serializers.CharField(), max_length=MAX_WINNERS, default=list
    )
    reason = reason_field("Needed to go against the scores or a lottery. The results show it.")


class PoolSerializer(serializers.Serializer[Any]):
    funded = amounts_field("Those who are funded in any case.")
    pool = amounts_field("Those in the draw.")


class LotterySerializer(serializers.Serializer[Lottery]):
    ahead = amounts_field("Those who are funded in any case.")
    pool = amounts_field("Those in the draw.")
    fixed_at = serializers.DateTimeField()
    digest = serializers.CharField(help_text="Of those two, as in the audit log.")
    seed = serializers.CharField(help_text="Empty until it is drawn.")
    order = serializers.ListField(child=serializers.CharField())


class Budgets(Endpoint):
    serializer_class = PrizeBudgetSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """The prizes that are a sum of money."""
        return self.page(list(board(self.access).sources.budgets.values()))

    @extend_schema(request=NewBudgetSerializer, responses={201: PrizeBudgetSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Add a prize that is a sum of money, spent by what each entry asks for."""
        budget = services.add_budget(self.access, **self.body(NewBudgetSerializer))
        return self.one(budget, status=201)


class PrizeBudget(Endpoint):
    serializer_class = PrizeBudgetSerializer

    @extend_schema(request=BudgetSerializer)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str) -> Response:
        """Make a prize a sum of money, or change that sum."""
        terms = self.body(BudgetSerializer)
        return self.one(services.set_budget(self.access, prize_id=prize_id, **terms))


class PrizeFunding(Endpoint):
    serializer_class = ApplicationSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, prize_id: str) -> Response:
        """The requests from the best down, with the running total and the line."""
        return self.page(Funding.of(board(self.access), prize_id).requests)

    @extend_schema(request=FundingSerializer, responses={204: None})
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str) -> Response:
        """Fund some in full or in part, and keep some waiting. The rest are declined."""
        services.decide_funding(self.access, prize_id=prize_id, **self.body(FundingSerializer))
        return Response(status=204)


class LotteryEndpoint(Endpoint):
    serializer_class = LotterySerializer

    def lottery(self) -> Response:
        prize = by_id(self.access.event.prizes.all(), self.kwargs["prize_id"])
        if not hasattr(prize, "lottery"):
            raise NotFound
        return self.one(prize.lottery)


class PrizeLottery(LotteryEndpoint):
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, prize_id: str) -> Response:
        """The lottery, with all that an auditor needs to repeat it."""
        return self.lottery()

    @extend_schema(request=PoolSerializer)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, prize_id: str) -> Response:
        """Fix and log the pool."""
        services.fix_pool(self.access, prize_id=prize_id, **self.body(PoolSerializer))
        return self.lottery()

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, prize_id: str) -> Response:
        """Cancel a pool that has not been drawn."""
        services.cancel_pool(self.access, prize_id=prize_id)
        return Response(status=204)


class LotteryDraw(LotteryEndpoint):
    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, prize_id: str) -> Response:
        """Draw it, once. That decides the funding, and puts the others on the waiting list."""
        services.draw_lottery(self.access, prize_id=prize_id)
        return self.lottery()
