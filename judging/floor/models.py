import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.text import fold
from events.models import EventPart, Person
from judging.models import Round
from submissions.models import Project

Place = tuple[str, str]  # A table's label and its zone.
Placed = TypeVar("Placed")


def bare_label(text: str) -> str:
    """Strip the word "Table" from a label, since pages add it themselves."""
    return re.sub(r"(?i)^table(\b[ #:]*|(?=\d))(?=[^ #:])", "", " ".join(text.split()))


def in_walking_order(things: Iterable[Placed], place: Callable[[Placed], Place]) -> list[Placed]:
    """Sort by zone, from the one with the lowest table, and with table 9 before table 10."""
    zones: dict[str, list[Placed]] = {}
    for thing in sorted(things, key=lambda thing: list(map(_numbers_apart, place(thing)))):
        zones.setdefault(place(thing)[1], []).append(thing)
    return [thing for zone in zones.values() for thing in zone]


def _numbers_apart(text: str) -> list[tuple[int, str]]:
    parts = re.findall(r"(\d+)|([^\W\d]+)", fold(text))
    return [(int(number or -1), word) for number, word in parts]


class Table(models.Model):
    """Where a project stands on the floor. Several projects may share a label."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="table")
    label = models.CharField(_("table"), max_length=60)
    zone = models.CharField(_("zone"), max_length=60, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.zone} {self.label}".strip()


class Floor(models.Model):
    """The mark that a round is judged at the tables."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="floor")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round)


class Stage(models.Model):
    """A round whose projects present one after another, to all its judges at once."""

    floor = models.OneToOneField(Floor, models.CASCADE, related_name="stage")
    order = models.JSONField(default=list, blank=True)  # Projects' ids. Any others come after.
    current = models.CharField(max_length=64, blank=True)  # Empty before the first.
    since = models.DateTimeField(default=timezone.now)
    minutes = models.PositiveSmallIntegerField(
        _("minutes for each"), default=5, validators=[MinValueValidator(1), MaxValueValidator(180)]
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.floor)

    @property
    def ends_at(self) -> datetime:
        return self.since + timedelta(minutes=self.minutes)


class Badge(EventPart):
    """A judge's pass for the floor. Its token is its signed id, so no secret is stored."""

    judge = models.OneToOneField(Person, models.CASCADE, related_name="badge")
    # The judge's own number when it was issued: whatever cancels their links cancels this too.
    invitation_number = models.PositiveIntegerField()
    expires_at = models.DateTimeField(_("expires"))

    class Meta(EventPart.Meta):
        default_related_name = "badges"

    def __str__(self) -> str:
        return str(self.judge)

    @property
    def is_valid(self) -> bool:
        current = self.invitation_number == self.judge.invitation_number
        return current and timezone.now() < self.expires_at


class Walk(models.Model):
    """Where a judge is in a round, and what their phone holds. It may be deleted between rounds."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="walks", db_index=False)
    judge = models.ForeignKey(Person, models.CASCADE, related_name="walks")
    # Projects' keys: the table that they are at, and then those that come next.
    route = models.JSONField(default=list)
    # Everything that was ever on the route. Judges cannot pick their own projects.
    offered = models.JSONField(default=list)
    heard_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["round", "judge"], name="one_walk_each")]

    def __str__(self) -> str:
        return f"{self.judge}: {self.round}"


class Printout(models.Model):
    """The score sheets that were last made for a round."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="printout")
    projects = models.JSONField()  # Their ids in the order of the rows, by the judge's id.
    made_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round)


class Tap(models.Model):
    """One thing that a judge said about a table. Its key makes sending it again harmless."""

    class Kind(models.TextChoices):
        SCORE = "score", _("Marks")
        COMPARE = "compare", _("Comparison")
        SEEN = "seen", _("Seen")
        BUSY = "busy", _("Busy")
        ABSENT = "absent", _("Absent")
        CONFLICT = "conflict", _("Conflict")
        UNDO = "undo", _("Undo")

    class Status(models.TextChoices):
        COUNTED = "counted", _("Counted")
        HELD = "held", _("Held for the organizers")
        REFUSED = "refused", _("Not counted")
        UNDONE = "undone", _("Taken back")

    round = models.ForeignKey(Round, models.CASCADE, related_name="taps", db_index=False)
    judge = models.ForeignKey(Person, models.PROTECT, related_name="taps", db_index=False)
    key = models.SlugField(max_length=64, db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    # What came with it, such as the marks. Other rows are named by their ids.
    said = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.COUNTED)
    problem = models.TextField(blank=True)  # Why it is held or refused.
    # What it added to the number of judges who have seen the project: 1, 0 or -1.
    looks = models.SmallIntegerField(default=0)
    on_paper = models.BooleanField(default=False)
    made_at = models.DateTimeField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["judge", "key"], name="one_tap_per_key")]
        indexes = [
            models.Index(fields=["round", "id"], name="taps_in_order"),
            models.Index(fields=["round"], condition=Q(status="held"), name="taps_held"),
        ]

    def __str__(self) -> str:
        return f"{self.judge}: {self.get_kind_display()}"


class Absence(models.Model):
    """A report that nobody was at a table. A review there, or an organizer, clears it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="absences")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    tap = models.OneToOneField(Tap, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.project)
