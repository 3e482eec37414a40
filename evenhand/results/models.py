from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Immutable
from events.models import Prize
from judging.models import RankingRun, Round
from submissions.models import Project


class Publication(Immutable):
    """One version of a round's results. Earlier versions stay public."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="publications", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(RankingRun, models.PROTECT, related_name="publications")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="version_once")]

    def __str__(self) -> str:
        return gettext("Version %d") % self.number


class Decision(models.Model):
    """How the organizer settled a tie at a prize line. A new run may not have that tie."""

    run = models.ForeignKey(RankingRun, models.CASCADE, related_name="decisions", db_index=False)
    prize = models.ForeignKey(Prize, models.CASCADE, related_name="+")
    terms = models.CharField(max_length=60)  # The prize as it then was: a change voids this.
    winners = models.JSONField()
    chosen = models.JSONField()  # The winners who were part of the tie.
    reason = models.CharField(max_length=1000, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["run", "prize"], name="tie_settled_once")]

    def __str__(self) -> str:
        return str(self.prize)


class Award(Immutable):
    publication = models.ForeignKey(Publication, models.PROTECT, related_name="awards")
    prize = models.ForeignKey(Prize, models.PROTECT, related_name="awards")
    project = models.ForeignKey(Project, models.PROTECT, related_name="awards")
    # As they were when published.
    prize_name = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    shared = models.BooleanField(default=False)
    reason = models.CharField(max_length=1000, blank=True)

    class Meta:
        verbose_name = _("award")
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.prize_name}: {self.title}"


class Scorecard(Immutable):
    publication = models.ForeignKey(Publication, models.PROTECT, related_name="scorecards")
    project = models.ForeignKey(Project, models.PROTECT, related_name="scorecards")
    ranked_as = models.CharField(max_length=64)  # Another copy's id, for a duplicate.
    criteria = models.JSONField()
    feedback = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.project} ({self.publication})"
