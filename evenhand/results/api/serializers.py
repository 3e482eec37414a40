from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from audit.actions import Audience
from evenhand.results.models import MAX_REASON, Basis, Publication
from events.cache import until_next_write
from events.web.api.base import IdField
from judging.api.fields import NumberField
from judging.models.budgets import MONEY


def reason_field(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(
        max_length=MAX_REASON, allow_blank=True, default="", help_text=help_text or None
    )


class StandingSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    reviews = serializers.IntegerField()
    raw = serializers.FloatField(allow_null=True)
    score = serializers.FloatField(allow_null=True)
    score_low = serializers.FloatField(allow_null=True)
    score_high = serializers.FloatField(allow_null=True)
    rank = serializers.IntegerField(
        allow_null=True, help_text="Null with too few reviews, or if it is withheld."
    )
    rank_low = serializers.IntegerField(allow_null=True)
    rank_high = serializers.IntegerField(allow_null=True)
    p_top = serializers.FloatField(allow_null=True)
    group = serializers.IntegerField(allow_null=True)
    movement = serializers.IntegerField(allow_null=True, help_text="Places gained on the raw mean.")
    reason = serializers.CharField()


class AmendmentSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class AwardSerializer(serializers.Serializer[Any]):
    prize = IdField("prize")
    prize_name = serializers.CharField()
    project = IdField("project")
    title = serializers.CharField()
    basis = serializers.ChoiceField(Basis.choices, help_text="Who decided it.")
    by_sponsor = serializers.BooleanField(help_text="The `panel` was the prize's sponsor.")
    round = IdField("round")
    amount = serializers.DecimalField(allow_null=True, help_text="From a budget.", **MONEY)
    currency = serializers.CharField()
    shared = serializers.BooleanField()
    close = serializers.BooleanField(
        help_text="The scores or votes could not tell it from a rival."
    )
    reason = serializers.CharField(help_text="Why people chose it.")


class PublicationSerializer(serializers.Serializer[Publication]):
    version = serializers.IntegerField(source="number")
    published_at = serializers.DateTimeField()
    round = IdField("round")
    reason = serializers.CharField(help_text="Why it corrects the version before.")
    inputs_hash = serializers.CharField(source="run.inputs_hash")
    result_hash = serializers.CharField(source="run.result_hash")
    amendments = AmendmentSerializer(source="round.amendments", many=True)
    awards = serializers.SerializerMethodField()

    @extend_schema_field(AwardSerializer(many=True))
    def get_awards(self, publication: Publication) -> Any:
        def serialize() -> list[Any]:
            given = publication.awards.exclude(project=None).select_related("prize", "project")
            awards: Any = given.order_by("pk")
            return list(AwardSerializer(awards, many=True).data)

        name = f"awards-{publication.pk}"  # A fair has thousands.
        return until_next_write(publication.round.event, name, serialize, Audience.PUBLIC)


class NoticeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField()


class ResultsSerializer(PublicationSerializer):
    notices = NoticeSerializer(many=True, help_text="What has made these results untrue since.")
    pending = serializers.ListField(
        child=serializers.CharField(), help_text="Rounds still to come."
    )
    headline = serializers.CharField(help_text="What these scores can and cannot separate.")
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = StandingSerializer(many=True)


class ReopeningSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON)
    scoring = serializers.BooleanField(default=False, help_text="Let the judges score again too.")


class CriterionMeanSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    high = NumberField()
    lower_is_better = serializers.BooleanField(required=False, help_text="Only if so.")
    mean = serializers.FloatField(allow_null=True, help_text="Null with under two marks.")
    everyone = serializers.FloatField(allow_null=True, help_text="The mean of all entries.")


class FundingAnswerSerializer(serializers.Serializer[Any]):
    verdict = serializers.CharField(help_text="`fund`, `waitlist` or `decline`.")
    prize_name = serializers.CharField(help_text="Empty unless it is funded.")
    amount = serializers.DecimalField(allow_null=True, **MONEY)
    requested = serializers.DecimalField(allow_null=True, help_text="If it got less.", **MONEY)
    currency = serializers.CharField()


class ScorecardSerializer(serializers.Serializer[Any]):
    round = IdField("round")
    version = serializers.IntegerField()
    replaced = serializers.BooleanField()
    standing = StandingSerializer()
    out_of = serializers.IntegerField()
    awards = serializers.ListField(child=serializers.CharField())
    funding = FundingAnswerSerializer(
        many=True, help_text="What is published now about budgets, on an entry's newest scorecard."
    )
    criteria = CriterionMeanSerializer(many=True)
    feedback = serializers.ListField(child=serializers.CharField())
