from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Access, Permission
from events.web.api.base import Endpoint, IdField, paged
from events.web.api.columns import ColumnSerializer, Row
from events.web.api.filters import DateTimeFilter, IdFilter
from events.web.api.permissions import allow
from judging.api.fields import AnswersField, MarksField
from judging.models import Review, Revision
from judging.selectors import reviews
from judging.selectors.rounds import rounds
from judging.services.conflicts import recuse
from judging.services.reviews import MAX_COMMENT, practise, require_open, save_review


class MarksSerializer(serializers.Serializer[Any]):
    marks = MarksField(help_text="By criterion key.")
    answers = AnswersField(required=False)
    feedback = serializers.CharField(
        max_length=MAX_COMMENT, allow_blank=True, default="", help_text="For the team."
    )
    comment = serializers.CharField(
        max_length=MAX_COMMENT, allow_blank=True, default="", help_text="A private note."
    )
    revision = serializers.IntegerField(required=False, help_text="Refuse if it has changed since.")
    submit = serializers.BooleanField(default=True, help_text="False saves a draft.")
    project_version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="By default, the latest."
    )


class ReviewSerializer(ColumnSerializer[Review]):
    round = IdField("round")
    judge = IdField("judge")
    project = IdField("project")
    title = serializers.CharField(source="project.version.title")
    state = serializers.CharField(help_text="assigned, draft or submitted.")
    done = serializers.BooleanField(
        source="is_done", help_text="Submitted, with a mark for every current criterion."
    )
    marks = MarksField()
    answers = AnswersField()
    score = serializers.FloatField(allow_null=True, help_text="The weighted mean or the total.")
    feedback = serializers.CharField()
    comment = serializers.CharField()
    project_version = serializers.IntegerField(source="project_version.number", allow_null=True)
    submitted_at = serializers.DateTimeField(allow_null=True)

    computed = ("done", "score")

    @classmethod
    def compute(cls, rows: list[Row], access: Access) -> None:
        for row in rows:
            row["done"], row["score"] = False, None
        for round in rounds(access):
            sent = [r for r in rows if (r["round"], r["state"]) == (round.external_id, "submitted")]
            scores = round.rubric.scores([row["marks"] for row in sent]) if sent else []
            for row, score in zip(sent, scores, strict=True):
                row["done"], row["score"] = round.rubric.is_met_by(row["marks"]), score


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    marks = MarksField()
    answers = AnswersField()

    class Meta:
        model = Revision
        fields = ["marks", "answers", "feedback", "comment", "submitted_at"]


class UnsentSerializer(serializers.Serializer[Any]):
    marks = MarksField(required=False)
    answers = AnswersField(required=False)
    feedback = serializers.CharField(required=False)
    comment = serializers.CharField(required=False)


class OwnReviewSerializer(ReviewSerializer):
    revision = serializers.IntegerField()
    unsent = UnsentSerializer(help_text="Saved changes to a submitted review, or empty.")
    history = RevisionSerializer(many=True)


class RecusalSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=1000, allow_blank=True, default="")


class PracticeSerializer(serializers.Serializer[Any]):
    marks = MarksField(write_only=True)
    score = serializers.FloatField(read_only=True)


class ReviewFilter(filters.FilterSet):
    round = IdFilter("round")
    project = IdFilter("project")
    track = IdFilter("project__track")


class Reviews(Endpoint):
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilter


class QueueFilter(ReviewFilter):
    state = filters.ChoiceFilter(
        choices=[(state, state) for state in ("assigned", "draft", "submitted")]
    )


class OwnQueue(Reviews):
    filterset_class = QueueFilter

    @paged
    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str) -> Response:
        """Everything assigned to you, started or not."""
        return self.page(reviews.own_reviews(self.access))


class OwnScores(Reviews):
    @paged
    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str) -> Response:
        """Your submitted reviews."""
        return self.page(reviews.own_reviews(self.access).submitted())


class OwnReview(Endpoint):
    serializer_class = OwnReviewSerializer

    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str, **ids: Any) -> Response:
        """Your review of this project."""
        return self.one(reviews.own_review(self.access, **ids))

    @extend_schema(request=MarksSerializer)
    @allow(Permission.JUDGE)
    def put(self, request: Request, slug: str, **ids: Any) -> Response:
        """Submit or revise your review, or save a draft of it."""
        require_open(reviews.own_review(self.access, **ids).round)
        return self.one(save_review(self.access, **{**ids, **self.body(MarksSerializer)}))


class Recusal(Endpoint):
    serializer_class = RecusalSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.JUDGE)
    def post(self, request: Request, slug: str, **ids: Any) -> Response:
        """Step back from this project's team, in every round. Another judge takes over."""
        reviews.own_review(self.access, **ids)
        recuse(self.access, **ids, **self.body())
        return Response(status=204)


class Practice(Endpoint):
    serializer_class = PracticeSerializer

    @allow(Permission.JUDGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """The score that these marks would give. Nothing is stored."""
        return self.one({"score": practise(self.access, round_id=round_id, **self.body())})


class JudgeScores(Reviews):
    @paged
    @allow(Permission.JUDGE, Permission.MANAGE)
    def get(self, request: Request, slug: str, judge_id: str) -> Response:
        """One judge's submitted reviews, for that judge and the organizers."""
        return self.page(reviews.scores_of(self.access, judge_id))


class ScoreFilter(ReviewFilter):
    judge = IdFilter("judge")
    since = DateTimeFilter("submitted_at", "gte", help_text="Submitted then or later.")


class AllScores(Reviews):
    filterset_class = ScoreFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every submitted review."""
        return self.page(reviews.all_scores(self.access))
