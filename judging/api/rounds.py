from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import May
from events.api.base import Endpoint, IdField, paged
from events.api.permissions import allow
from judging.models import Exclusion, Phase, Round, Rubric
from judging.selectors import rounds
from judging.services import exclusions
from judging.services.assignments import assign_reviews
from judging.services.rounds import editable_round, update_round
from judging.services.rubrics import revise_rubric


def reason_field() -> serializers.CharField:
    return serializers.CharField(
        max_length=1000,
        allow_blank=True,
        required=False,
        write_only=True,
        help_text="Needed to change the rules once scoring has begun. Shown with the results.",
    )


class RoundSerializer(serializers.ModelSerializer[Round]):
    id = IdField()
    phase = serializers.ChoiceField(Phase.choices, read_only=True)
    judges = serializers.ListField(
        child=serializers.CharField(max_length=64),
        required=False,
        write_only=True,
        help_text="The panel, when `all_judges` is false.",
    )
    reason = reason_field()

    class Meta:
        model = Round
        fields = [
            "id",
            "name",
            "phase",
            "opens_at",
            "closes_at",
            "all_judges",
            "judges",
            "spans_tracks",
            "reviews_per_project",
            "places",
            "method",
            "duplicates",
            "reason",
        ]


class CriterionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=64, required=False, help_text="Omit for a new one.")
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    description = serializers.CharField(max_length=1000, allow_blank=True, default="")
    weight = serializers.FloatField(default=1.0)
    low = serializers.IntegerField(default=1)
    high = serializers.IntegerField(default=5)


class RubricSerializer(serializers.Serializer[Rubric]):
    version = serializers.IntegerField(
        source="number", required=False, help_text="When sent: the version that you edited."
    )
    criteria = CriterionSerializer(many=True)
    reason = reason_field()


class ProgressSerializer(serializers.Serializer[Any]):
    projects = serializers.IntegerField()
    short = serializers.IntegerField(help_text="Projects with too few judges assigned.")
    assigned = serializers.IntegerField()
    submitted = serializers.IntegerField()


class ExclusionSerializer(serializers.Serializer[Exclusion]):
    id = IdField()
    judge = IdField("judge")
    project = IdField("project")
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewExclusionSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField(source="judge_id")
    project = serializers.CharField(
        source="project_id", required=False, help_text="Omit to exclude all the judge's reviews."
    )
    reason = serializers.CharField(max_length=1000)


class RoundList(Endpoint):
    serializer_class = RoundSerializer

    @paged
    @allow(May.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        return self.page(rounds.rounds(self.access))


class RoundDetail(Endpoint):
    serializer_class = RoundSerializer

    @allow(May.VIEW)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        return self.one(rounds.round(self.access, round_id))

    @allow(May.MANAGE)
    def patch(self, request: Request, slug: str, round_id: str) -> Response:
        editable_round(self.access, round_id)
        changes = self.body()
        reason = changes.pop("reason", "")
        return self.one(
            update_round(self.access, round_id=round_id, changes=changes, reason=reason)
        )


class RoundRubric(Endpoint):
    serializer_class = RubricSerializer

    @allow(May.VIEW)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        return self.one(rounds.round(self.access, round_id).rubric)

    @allow(May.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        editable_round(self.access, round_id)
        body = self.body()
        based_on = body.pop("number", None)
        return self.one(revise_rubric(self.access, round_id=round_id, based_on=based_on, **body))


class Assignments(Endpoint):
    serializer_class = ProgressSerializer

    @allow(May.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        return self.one(rounds.progress(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=None)
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Top every project up to the round's number of reviews, with even loads."""
        assign_reviews(self.access, round_id=round_id)
        return self.get(request, slug, round_id)


class ExclusionList(Endpoint):
    serializer_class = ExclusionSerializer

    @paged
    @allow(May.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        return self.page(rounds.exclusions(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=NewExclusionSerializer, responses={201: ExclusionSerializer})
    @allow(May.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        editable_round(self.access, round_id)
        body = self.body(NewExclusionSerializer)
        return self.one(exclusions.exclude(self.access, round_id=round_id, **body), status=201)


class ExclusionDetail(Endpoint):
    serializer_class = ExclusionSerializer

    @allow(May.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str, exclusion_id: str) -> Response:
        """Count the reviews again."""
        exclusions.restore(self.access, round_id=round_id, exclusion_id=exclusion_id)
        return Response(status=204)
