import json
import secrets
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.deletion import Collector
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Immutable
from events.models import EventPart, Person
from judging.models.rounds import Round
from judging.models.rubrics import Rubric
from submissions.models import Project, ProjectVersion, Team

# What a judge gives in a review, and what a revision keeps of it.
CONTENT = ("marks", "answers", "feedback", "comment")


def random_position() -> int:
    return secrets.randbelow(2**31)


def protect_started(
    collector: Collector,
    field: "models.Field[Review, Review]",
    reviews: "ReviewQuerySet",
    using: str,
) -> None:
    """Delete assignments with their judge, but protect work that was begun."""
    started: Sequence[Review] = list(reviews.started())
    (models.PROTECT if started else models.CASCADE)(collector, field, reviews, using)


class ReviewQuerySet(models.QuerySet["Review"]):
    def started(self) -> "ReviewQuerySet":
        return self.exclude(rubric=None)

    def active(self) -> "ReviewQuerySet":
        return self.exclude(state__in=[Review.State.RECUSED, Review.State.REASSIGNED])

    def submitted(self) -> "ReviewQuerySet":
        return self.filter(state=Review.State.SUBMITTED)

    def not_excluded(self) -> "ReviewQuerySet":
        return self.exclude(Exists(Exclusion.covering_outer_review()))

    def resume(self) -> None:
        """Put reviews that were set aside back in the state that their content shows."""
        self.update(
            state=models.Case(
                models.When(submitted_at__isnull=False, then=models.Value(Review.State.SUBMITTED)),
                models.When(rubric__isnull=False, then=models.Value(Review.State.DRAFT)),
                default=models.Value(Review.State.ASSIGNED),
            )
        )

    def rows_with_marks(self, *columns: str) -> list[tuple[Any, ...]]:
        """Return `values_list(*columns, "marks")`, parsing each distinct set of marks once."""
        marks = cache(json.loads)
        rows = self.values_list(*columns, Cast("marks", models.TextField()))
        return [(*row[:-1], marks(row[-1])) for row in rows]


class Review(models.Model):
    """One judge's work on one project in one round, from its assignment on."""

    class State(models.TextChoices):
        ASSIGNED = "assigned", _("Not started")
        DRAFT = "draft", _("Draft")
        SUBMITTED = "submitted", _("Submitted")
        RECUSED = "recused", _("Recused")
        REASSIGNED = "reassigned", _("Handed to another judge")

    round = models.ForeignKey(Round, models.PROTECT, verbose_name=_("round"), db_index=False)
    judge = models.ForeignKey(Person, protect_started, verbose_name=_("judge"))
    project = models.ForeignKey(Project, models.PROTECT, verbose_name=_("project"))
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.ASSIGNED)
    # Shuffles each queue, so that no project is always seen first or last.
    position = models.IntegerField(default=random_position)
    project_version = models.ForeignKey(
        ProjectVersion, models.PROTECT, null=True, verbose_name=_("version scored")
    )
    rubric = models.ForeignKey(Rubric, models.PROTECT, null=True, verbose_name=_("rubric"))
    marks = models.JSONField(_("marks"), default=dict)
    # To the rubric's questions, by key. Like the feedback, they never enter the audit log.
    answers = models.JSONField(_("answers"), default=dict)
    feedback = models.TextField(_("feedback for the team"), blank=True)
    comment = models.TextField(_("private note"), blank=True)
    # Autosaved changes to a submitted review, which count only once they are submitted too.
    unsent = models.JSONField(default=dict)
    # How often it was saved, and by which open page, so that two tabs cannot undo each other.
    revision = models.PositiveIntegerField(default=0)
    editor = models.CharField(max_length=32, blank=True)
    # Never shown to the judge, who would learn that the project is near a prize.
    is_focus = models.BooleanField(_("focus review"), default=False)
    on_paper = models.BooleanField(_("typed in from paper"), default=False)
    submitted_at = models.DateTimeField(_("submitted"), null=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        verbose_name = _("review")
        default_related_name = "reviews"
        base_manager_name = "objects"
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["round", "judge", "project"], name="one_review_each"),
            models.CheckConstraint(
                condition=~Q(state__in=["draft", "submitted"])
                | Q(project_version__isnull=False, rubric__isnull=False),
                name="started_review_names_what_it_scored",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.judge}: {self.project}"

    @property
    def is_submitted(self) -> bool:
        return self.state == self.State.SUBMITTED

    @property
    def is_done(self) -> bool:
        """Submitted, and not sent back by a criterion that was added since."""
        return self.is_submitted and self.round.rubric.is_met_by(self.marks)

    @property
    def described_marks(self) -> str:
        return self.round.rubric.describe(self.marks)

    @property
    def described_answers(self) -> list[tuple[str, str]]:
        return self.round.rubric.describe_answers(self.answers)

    @property
    def score(self) -> float | None:
        return self.round.rubric.scores([self.marks])[0] if self.is_submitted else None


class Revision(Immutable):
    """What a submitted review said before its judge changed it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="history")
    marks = models.JSONField()
    answers = models.JSONField(default=dict)
    feedback = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    submitted_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.review} ({self.submitted_at})"

    @property
    def labelled_marks(self) -> str:
        return self.review.round.rubric.describe(self.marks)

    @property
    def described_answers(self) -> list[tuple[str, str]]:
        return self.review.round.rubric.describe_answers(self.answers)


class ConflictOfInterest(EventPart):
    judge = models.ForeignKey(Person, models.CASCADE, verbose_name=_("judge"))
    team = models.ForeignKey(Team, models.CASCADE, verbose_name=_("team"))
    cleared = models.BooleanField(_("checked, and no conflict"), default=False)
    reason = models.CharField(_("reason"), max_length=1000, blank=True)

    class Meta(EventPart.Meta):
        default_related_name = "conflicts"
        ordering = ["pk"]
        constraints = [
            *EventPart.Meta.constraints,
            models.UniqueConstraint(fields=["judge", "team"], name="one_word_per_judge_and_team"),
        ]

    def __str__(self) -> str:
        return f"{self.judge}: {self.team}"


class Exclusion(EventPart):
    """An organizer's decision to rank without one review, or without all of a judge's."""

    round = models.ForeignKey(Round, models.PROTECT, verbose_name=_("round"))
    judge = models.ForeignKey(Person, models.PROTECT, verbose_name=_("judge"))
    project = models.ForeignKey(
        Project, models.PROTECT, null=True, blank=True, verbose_name=_("project")
    )
    reason = models.CharField(_("reason"), max_length=1000)
    created_at = models.DateTimeField(_("excluded"), default=timezone.now)

    class Meta(EventPart.Meta):
        verbose_name = _("exclusion")
        default_related_name = "exclusions"
        ordering = ["pk"]
        constraints = [
            *EventPart.Meta.constraints,
            models.UniqueConstraint(fields=["round", "judge", "project"], name="review_out_once"),
            models.UniqueConstraint(
                fields=["round", "judge"], condition=Q(project=None), name="judge_out_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.judge}: {self.project}" if self.project else str(self.judge)

    @classmethod
    def covering_outer_review(cls) -> "models.QuerySet[Exclusion]":
        return cls.objects.filter(
            Q(project=None) | Q(project=OuterRef("project")),
            round=OuterRef("round"),
            judge=OuterRef("judge"),
        )
