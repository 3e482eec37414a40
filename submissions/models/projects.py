from datetime import UTC, datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.models import Immutable
from evenhand.core.text import fold
from events.models import Event, EventPart, Prize, Track
from submissions.models.teams import Team

# A project's values by field name, as submissions.fields declares them. Empty ones are left out.
Content = dict[str, Any]


class Status(models.TextChoices):
    SUBMITTED = "submitted", _("Submitted")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    DISQUALIFIED = "disqualified", _("Disqualified")


class ProjectQuerySet(models.QuerySet["Project"]):
    def submitted(self) -> "ProjectQuerySet":
        return self.filter(status=Status.SUBMITTED)

    def in_judging(self) -> "ProjectQuerySet":
        """Return the submitted projects, without merged copies."""
        return self.submitted().filter(duplicate_of=None)


class Project(EventPart):
    """A team's entry, from its first submission on."""

    team = models.ForeignKey(Team, models.PROTECT, verbose_name=_("team"))
    track = models.ForeignKey(Track, models.PROTECT, verbose_name=_("track"))
    prizes = models.ManyToManyField(Prize, blank=True, verbose_name=_("opt-in prizes"))
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.SUBMITTED)
    # Empty only within the transaction that makes the project, as each points at the other.
    version = models.ForeignKey(
        "ProjectVersion",
        models.PROTECT,
        null=True,
        related_name="+",
        verbose_name=_("latest version"),
    )
    # Both copies stay, with their reviews. A round's policy says how they are ranked.
    duplicate_of = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="copies",
        verbose_name=_("duplicate of"),
    )
    submitted_at = models.DateTimeField(_("first submitted"))
    search_text = models.TextField(default="")
    search_team = models.TextField(default="")  # Apart, because blind judging hides it.

    objects = ProjectQuerySet.as_manager()

    class Meta(EventPart.Meta):
        verbose_name = _("project")
        default_related_name = "projects"
        indexes = [
            models.Index(fields=["event", "status", "duplicate_of", "id"], name="project_gallery")
        ]

    def __str__(self) -> str:
        return self.latest.title

    @property
    def latest(self) -> "ProjectVersion":
        assert self.version is not None
        return self.version

    def is_submitted_as(self, content: Content) -> bool:
        return self.status == Status.SUBMITTED and self.latest.content == content


def competing_for(prize: Prize) -> Q:
    if prize.kind == Prize.Kind.OPT_IN:
        return Q(prizes=prize)
    return Q(track=prize.track_id) if prize.kind == Prize.Kind.TRACK else Q(pk__isnull=False)


def search_text(version: "ProjectVersion") -> str:
    """Return what the gallery searches: the words, then each tag on a line of its own."""
    words = fold(f"{version.title} {version.summary}")
    return "".join(f"{line}\n" for line in [words, *map(fold, version.details.get("tags", []))])


class ProjectVersion(Immutable):
    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    # Lists read these columns, and never have to parse the rest.
    title = models.CharField(_("name"), max_length=200)
    summary = models.CharField(_("tagline"), max_length=1000, blank=True)
    thumbnail = models.CharField(max_length=64, blank=True)
    description = models.TextField(_("description"), blank=True)
    details = models.JSONField(default=dict)
    receipt = models.CharField(_("receipt"), max_length=64)
    # The organizers' reason, if they made this version and not the team.
    correction = models.CharField(max_length=1000, blank=True)

    COLUMNS = ("title", "summary", "thumbnail", "description")

    class Meta:
        verbose_name = _("project version")
        default_permissions = ()
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="project_version_once")
        ]

    def __str__(self) -> str:
        return f"{self.title} (v{self.number})"

    @classmethod
    def of(cls, content: Content, *, event: Event, number: int, at: datetime) -> "ProjectVersion":
        content = {name: value for name, value in content.items() if value}
        receipt = sha256(
            canonical_json([event.chain, number, at.astimezone(UTC).isoformat(), content])
        )
        columns = {name: content.pop(name, "") for name in cls.COLUMNS}
        return cls(number=number, created_at=at, details=content, receipt=receipt, **columns)

    @property
    def content(self) -> Content:
        columns = {name: value for name in self.COLUMNS if (value := getattr(self, name))}
        return {**columns, **self.details}


class Ruling(EventPart):
    """An organizer's decision on whether an entry counts. Deleting it reverses it."""

    class Kind(models.TextChoices):
        MERGE = "merge", _("Merged with an earlier copy")
        KEEP = "keep", _("Checked and kept")
        DISQUALIFY = "disqualify", _("Disqualified")
        WITHDRAW = "withdraw", _("Withdrawn")

    project = models.ForeignKey(Project, models.CASCADE, verbose_name=_("project"))
    kind = models.CharField(_("decision"), max_length=12, choices=Kind)
    other = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    reason = models.CharField(_("reason"), max_length=1000)
    created_at = models.DateTimeField(_("decided"), default=timezone.now)

    class Meta(EventPart.Meta):
        verbose_name = _("ruling")
        default_related_name = "rulings"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.project}: {self.get_kind_display()}"
