from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.api.views import IdList
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from judging.api.fields import NumberField
from judging.api.responses import RubricEffect
from judging.budgets import top_of
from judging.models import Exclusion, Phase, Round, Rubric
from judging.models.criteria import KINDS
from judging.selectors import rounds
from judging.services import exclusions
from judging.services.rounds import add_round, editable_round, remove_round, set_phase, update_round
from judging.services.rubrics import MAX_CRITERIA, preview_rubric, revise_rubric


def reason_field() -> serializers.CharField:
    return serializers.CharField(
        max_length=1000,
        allow_blank=True,
        required=False,
        write_only=True,
        help_text="Needed to change the rules once scoring has begun. Shown with the results.",
    )


class PublicRoundSerializer(serializers.ModelSerializer[Round]):
    id = IdField()
    phase = serializers.ChoiceField(Phase.choices, read_only=True)

    class Meta:
        model = Round
        fields = [
            *("id", "name", "mode", "phase", "opens_at", "closes_at"),
            *("places", "method", "duplicates"),
        ]
        extra_kwargs = {
            "method": {"help_text": "A pairwise round ignores it."},
            "places": {"help_text": "For prize odds. Send null to follow the overall prizes."},
        }

    def to_representation(self, round: Round) -> dict[str, Any]:
        return super().to_representation(round) | {"places": top_of(round)}


class RoundSerializer(PublicRoundSerializer):
    """Only organizers get more than the name, the window and the ranking rules."""

    judges = IdList(required=False, max_length=5000, help_text="When `all_judges` is false.")
    tracks = IdList(required=False, max_length=200, help_text="When `scope` is tracks.")
    shortlist = IdList(required=False, max_length=5000, help_text="When `scope` is shortlist.")
    prizes = IdList(required=False, max_length=200, help_text="Those that it decides.")
    tie_break_for = IdField("tie_break_for")
    reason = reason_field()

    withheld = ["tie_break_for"]

    class Meta(PublicRoundSerializer.Meta):
        fields = [
            *PublicRoundSerializer.Meta.fields,
            *("scope", "tracks", "shortlist", "prizes", "all_judges", "judges", "spans_tracks"),
            *("reviews_per_project", "focus_budget", "focus_by_itself", "practice_entry", "reason"),
            *("goal", "tie_break_for"),
        ]

    def to_representation(self, round: Round) -> dict[str, Any]:
        in_effect = {"reviews_per_project": round.baseline, "focus_budget": round.budget}
        return super().to_representation(round) | in_effect


class PhaseSerializer(serializers.Serializer[Any]):
    phase = serializers.RegexField(r"^(open|paused|closed)\Z")


class CriterionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=64, required=False, help_text="Omit for a new one.")
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    description = serializers.CharField(max_length=1000, allow_blank=True, default="")
    levels = serializers.CharField(
        max_length=5000, allow_blank=True, default="", help_text="Lines like `5: Superb`."
    )
    weight = serializers.FloatField(default=1.0, help_text="With 0, it does not count.")
    low = NumberField(default=1)
    high = NumberField(default=5)
    step = NumberField(default=1)
    lower_is_better = serializers.BooleanField(default=False)
    kind = serializers.ChoiceField(
        list(KINDS.items()), default="number", help_text="Only a number counts, or is required."
    )
    choices = serializers.CharField(
        max_length=5000, allow_blank=True, default="", help_text="For a choice: one on each line."
    )
    for_team = serializers.BooleanField(
        default=False, help_text="Show it on scorecards although it does not count."
    )


class RubricSerializer(serializers.Serializer[Rubric]):
    version = serializers.IntegerField(
        source="number", required=False, help_text="When sent: the version that you edited."
    )
    criteria = CriterionSerializer(source="items", many=True, max_length=MAX_CRITERIA)  # type: ignore[call-arg]
    points = serializers.BooleanField(
        required=False, help_text="Add the marks up. Left out, it stays as it is."
    )
    reason = reason_field()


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


class Rounds(Endpoint):
    def get_serializer_class(self) -> Any:
        public = hasattr(self, "access") and not self.access.manages
        return PublicRoundSerializer if public else RoundSerializer


class RoundList(Rounds):
    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The event's rounds. The first has the id `main`."""
        related = ("judges", "tracks", "shortlist", "prizes") if self.access.manages else ()
        found = rounds.rounds(self.access).select_related("tie_break_for")
        return self.page(found.prefetch_related(*related))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """A further round, such as a final or a sponsor's."""
        values = self.body()
        values.pop("reason", None)
        return self.one(add_round(self.access, values=values), status=201)


class RoundPhase(Rounds):
    @extend_schema(request=PhaseSerializer)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Open, pause or close now."""
        editable_round(self.access, round_id)
        return self.one(set_phase(self.access, round_id=round_id, **self.body(PhaseSerializer)))


class RoundDetail(Rounds):
    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str) -> Response:
        """Remove a further round that nobody has scored."""
        remove_round(self.access, round_id=round_id)
        return Response(status=204)

    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """One round."""
        return self.one(rounds.round(self.access, round_id))

    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str, round_id: str) -> Response:
        """Change its window, its projects, its panel or its ranking rules."""
        editable_round(self.access, round_id)
        changes = self.body()
        reason = changes.pop("reason", "")
        return self.one(
            update_round(self.access, round_id=round_id, changes=changes, reason=reason)
        )


class RoundRubric(Endpoint):
    serializer_class = RubricSerializer

    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The criteria, with their scales and weights."""
        return self.one(rounds.round(self.access, round_id).rubric)

    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Replace the criteria, which makes a new version of the rubric."""
        editable_round(self.access, round_id)
        body = self.body()
        based_on, body["criteria"] = body.pop("number", None), body.pop("items")
        return self.one(revise_rubric(self.access, round_id=round_id, based_on=based_on, **body))


class RubricPreview(Endpoint):
    serializer_class = RubricSerializer

    @extend_schema(responses={200: schema_of(RubricEffect)})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """What the change would do: `places`, `sent_back` and `no_longer_counted`."""
        body = self.body()
        change = {"criteria": body["items"], "points": body.get("points")}
        return Response(preview_rubric(self.access, round_id=round_id, **change))


class ExclusionList(Endpoint):
    serializer_class = ExclusionSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The judges and reviews that do not count, with the reasons."""
        return self.page(rounds.exclusions(self.access, rounds.round(self.access, round_id)))

    @extend_schema(request=NewExclusionSerializer, responses={201: ExclusionSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Rank without one review, or without all of a judge's."""
        editable_round(self.access, round_id)
        body = self.body(NewExclusionSerializer)
        return self.one(exclusions.exclude(self.access, round_id=round_id, **body), status=201)


class ExclusionDetail(Endpoint):
    serializer_class = ExclusionSerializer

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, round_id: str, exclusion_id: str) -> Response:
        """Count the reviews again."""
        exclusions.restore(self.access, round_id=round_id, exclusion_id=exclusion_id)
        return Response(status=204)
