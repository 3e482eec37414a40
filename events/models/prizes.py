import math

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from events.models.events import EventPart, Track


class Prize(EventPart):
    class Kind(models.TextChoices):
        OVERALL = "overall", _("Every project competes")
        TRACK = "track", _("One track's projects compete")
        OPT_IN = "opt_in", _("Teams choose to compete")
        COMMUNITY = "community", _("People's choice: the community vote decides")

    class Decider(models.TextChoices):
        SCORES = "scores", _("The judges' scores, unless you decide otherwise")
        PANEL = "panel", _("People: the organizers, a panel or a sponsor")

    name = models.CharField(_("name"), max_length=200)
    description = models.CharField(_("what it is, and what for"), max_length=1000, blank=True)
    value = models.CharField(
        _("value"), max_length=60, blank=True, help_text=_("Such as €1,000, or A laptop each.")
    )
    sponsor = models.CharField(_("sponsor"), max_length=200, blank=True)
    kind = models.CharField(_("who competes"), max_length=10, choices=Kind, default=Kind.OVERALL)
    track = models.ForeignKey(
        Track,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("track"),
        help_text=_("Only for a track's prize."),
    )
    places = models.PositiveSmallIntegerField(
        _("winners"), default=1, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    min_score = models.FloatField(
        _("or everybody who scores at least"),
        null=True,
        blank=True,
        validators=[MinValueValidator(-1e6), MaxValueValidator(1e6)],
        help_text=_("The corrected score, as the ranking shows it."),
    )
    decided_by = models.CharField(
        _("decided by"),
        max_length=10,
        choices=Decider,
        default=Decider.SCORES,
        help_text=_("A people's choice goes by its vote instead of the scores."),
    )
    is_place = models.BooleanField(
        _("a place, like first or second"),
        default=True,
        help_text=_("No project takes two places overall, or two in one track."),
    )
    # Set once the organizers reorder the prizes. Those added since come last.
    position = models.PositiveSmallIntegerField(null=True, blank=True, editable=False)

    class Meta(EventPart.Meta):
        verbose_name = _("prize")
        default_related_name = "prizes"
        ordering = [F("position").asc(nulls_last=True), "pk"]
        constraints = [
            *EventPart.Meta.constraints,
            models.CheckConstraint(
                condition=Q(kind="track", track__isnull=False) | (~Q(kind="track") & Q(track=None)),
                name="only_a_track_prize_has_a_track",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def terms(self) -> str:
        """Return a summary of the fields that decide who wins."""
        return f"{self.kind} {self.track_id} {self.places}"

    @property
    def ladder(self) -> str:
        """The same for prizes that go to different projects, and empty for one on its own."""
        is_on_one = self.is_place and self.kind != self.Kind.OPT_IN
        return f"{self.kind} {self.track_id}" if is_on_one else ""

    @property
    def sort_key(self) -> tuple[bool, int, int]:
        return self.position is None, self.position or 0, self.pk

    def clean(self) -> None:
        if self.min_score is not None and (
            math.isnan(self.min_score) or self.kind == self.Kind.COMMUNITY
        ):
            raise ValidationError({"min_score": _("This takes a number, and the judges' scores.")})
        if (self.kind == self.Kind.TRACK) != (self.track_id is not None):
            raise ValidationError({"track": _("A track's prize needs a track, and no other does.")})
