"""Works out which comparisons count. Nothing is deleted, so every reason can be undone."""

from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, TextChoices, Value, When
from django.utils.translation import gettext_lazy as _

from judging.models import ExcludedSpan, Round


class ComparisonStatus(TextChoices):
    COUNTS = "counts", _("Counts")
    GONE = "project_gone", _("A project has left the round")
    CONFLICT = "conflict", _("Conflict of interest")
    EXCLUDED = "excluded", _("Excluded")


def with_status(round: Round) -> QuerySet[Any]:
    """Return the round's comparisons, each with its `standing`."""
    entries = round.projects().values("pk")
    conflicts = round.event.conflicts.filter(
        Q(team=OuterRef("winner__team")) | Q(team=OuterRef("loser__team")),
        judge=OuterRef("judge"),
        cleared=False,
    )
    exclusions = round.exclusions.filter(
        Q(project=None) | Q(project=OuterRef("winner")) | Q(project=OuterRef("loser")),
        judge=OuterRef("judge"),
    )
    excluded = Exists(exclusions) | ExcludedSpan.covers_outer_comparison()
    return round.comparisons.annotate(
        standing=Case(
            When(~Q(winner__in=entries, loser__in=entries), then=Value(ComparisonStatus.GONE)),
            When(Exists(conflicts), then=Value(ComparisonStatus.CONFLICT)),
            When(excluded, then=Value(ComparisonStatus.EXCLUDED)),
            default=Value(ComparisonStatus.COUNTS),
        )
    )
