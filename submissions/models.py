from django.core.validators import MaxLengthValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Immutable
from events.models import EventPart, Person, Track


class Team(EventPart):
    name = models.CharField(_("name"), max_length=200)
    members = models.ManyToManyField(Person, through="Membership", related_name="teams")

    class Meta(EventPart.Meta):
        verbose_name = _("team")
        default_related_name = "teams"

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    imported = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["team", "person"], name="member_once"),
            # A file may say otherwise, and that is for the organizer to settle.
            models.UniqueConstraint(
                fields=["person"], condition=Q(imported=False), name="one_team_per_person"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.person} ({self.team})"


class Status(models.TextChoices):
    DRAFT = "draft", _("Draft")
    SUBMITTED = "submitted", _("Submitted")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    DISQUALIFIED = "disqualified", _("Disqualified")


class ProjectQuerySet(models.QuerySet["Project"]):
    def submitted(self) -> "ProjectQuerySet":
        return self.filter(status=Status.SUBMITTED)

    def in_judging(self) -> "ProjectQuerySet":
        """Each standing entry once: what the gallery lists and judges are assigned."""
        return self.submitted().filter(duplicate_of=None)


class Project(EventPart):
    team = models.ForeignKey(Team, models.PROTECT, verbose_name=_("team"))
    track = models.ForeignKey(Track, models.PROTECT, verbose_name=_("track"))
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.DRAFT)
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
    submitted_at = models.DateTimeField(_("first submitted"), null=True)

    objects = ProjectQuerySet.as_manager()

    class Meta(EventPart.Meta):
        verbose_name = _("project")
        default_related_name = "projects"
        indexes = [
            models.Index(fields=["event", "status", "duplicate_of", "id"], name="project_gallery")
        ]
        constraints = [
            *EventPart.Meta.constraints,
            models.CheckConstraint(
                condition=~Q(status=Status.SUBMITTED)
                | Q(version__isnull=False, submitted_at__isnull=False),
                name="submitted_project_has_version",
            ),
        ]

    def __str__(self) -> str:
        return self.version.title if self.version else self.external_id


class ProjectVersion(Immutable):
    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    title = models.CharField(_("name"), max_length=200)
    summary = models.CharField(_("tagline"), max_length=1000, blank=True)
    description = models.TextField(
        _("description"),
        blank=True,
        validators=[MaxLengthValidator(50_000)],
        help_text=_("Markdown works here."),
    )
    repo_url = models.URLField(
        _("repository"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"], message=_("Links start with https://."))],
    )

    CONTENT = ("title", "summary", "description", "repo_url")

    class Meta:
        verbose_name = _("project version")
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="project_version_once")
        ]

    def __str__(self) -> str:
        return f"{self.title} (v{self.number})"
