from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Greatest, Least
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from events.models import EventPart, Person
from judging.models.rounds import Round
from submissions.models import Project, ProjectVersion


class Comparison(models.Model):
    """One judge's word that one project is better than another."""

    round = models.ForeignKey(Round, models.PROTECT, verbose_name=_("round"))
    judge = models.ForeignKey(Person, models.PROTECT, verbose_name=_("judge"))
    winner = models.ForeignKey(Project, models.PROTECT, related_name="+", verbose_name=_("winner"))
    loser = models.ForeignKey(Project, models.PROTECT, related_name="+", verbose_name=_("loser"))
    winner_version = models.ForeignKey(
        ProjectVersion, models.PROTECT, related_name="+", db_index=False
    )
    loser_version = models.ForeignKey(
        ProjectVersion, models.PROTECT, related_name="+", db_index=False
    )
    # When the judge chose, which on bad wifi is well before it arrived. A file may not say.
    made_at = models.DateTimeField(_("made"), null=True)
    on_paper = models.BooleanField(_("typed in from paper"), default=False)
    # A file may hold a pair twice, or an ordered list as all of its pairs at a lesser weight.
    imported = models.BooleanField(_("imported"), default=False)
    weight = models.FloatField(_("weight"), default=1.0)

    class Meta:
        verbose_name = _("comparison")
        default_related_name = "comparisons"
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                "round",
                "judge",
                Least("winner", "loser"),
                Greatest("winner", "loser"),
                condition=Q(imported=False),
                name="one_comparison_each",
            ),
            models.CheckConstraint(condition=~Q(winner=F("loser")), name="two_projects_compared"),
            models.CheckConstraint(
                condition=Q(weight__gt=0, weight__lte=1), name="comparison_counts_at_most_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.judge}: {self.winner} > {self.loser}"


class ExcludedSpan(EventPart):
    """An organizer's decision to rank without the comparisons made between two times."""

    round = models.ForeignKey(Round, models.PROTECT, verbose_name=_("round"))
    judge = models.ForeignKey(
        Person,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("judge"),
        help_text=_("Leave empty for every judge."),
    )
    starts_at = models.DateTimeField(_("from"))
    ends_at = models.DateTimeField(_("until"))
    reason = models.CharField(_("reason"), max_length=1000)
    created_at = models.DateTimeField(_("excluded"), default=timezone.now)

    class Meta(EventPart.Meta):
        verbose_name = _("excluded span of time")
        default_related_name = "excluded_spans"
        ordering = ["pk"]
        constraints = [
            *EventPart.Meta.constraints,
            models.CheckConstraint(
                condition=Q(starts_at__lt=F("ends_at")),
                name="span_starts_before_it_ends",
                violation_error_message=_("The span has to start before it ends."),
            ),
        ]

    def __str__(self) -> str:
        moments = (self.starts_at, self.ends_at)
        return " – ".join(date_format(timezone.localtime(at), "D H:i:s T") for at in moments)

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": _("This has to be later than the start.")})

    @classmethod
    def covers_outer_comparison(cls) -> Exists:
        spans = cls.objects.filter(
            Q(judge=None) | Q(judge=OuterRef("judge")),
            round=OuterRef("round"),
            starts_at__lte=OuterRef("made_at"),
            ends_at__gt=OuterRef("made_at"),
        )
        return Exists(spans)


class PairingGuide(models.Model):
    """The latest fit of a pairwise round, in brief, so that no judge ever waits for a fit.

    It is derived from the comparisons, and may be deleted at any time.
    """

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="+")
    document = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)
    # The comparison with this key or a higher one asks for the next fit.
    due_at = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round)
