from django.db import models
from django.utils import timezone

from events.models import EventPart
from submissions.models.projects import Content
from submissions.models.teams import Team

SIZES, ORIGINAL = {"large": 1600, "small": 560}, "original"


class Draft(models.Model):
    """A team's working copy. Nobody else reads it, not even the organizers."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True)
    content = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    # Which open page last wrote each field, so that a page never conflicts with itself.
    editors = models.JSONField(default=dict)
    is_submitted = models.BooleanField(default=False)
    saved_at = models.DateTimeField(default=timezone.now)
    warned_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.team)


class EarlierText(EventPart):
    """What one field of a draft held before it was changed. As private as the draft."""

    team = models.ForeignKey(Team, models.CASCADE)
    field = models.CharField(max_length=100)
    text = models.TextField()
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta(EventPart.Meta):
        default_related_name = "earlier_texts"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.external_id


class Image(EventPart):
    team = models.ForeignKey(Team, models.CASCADE)
    source_hash = models.CharField(max_length=64)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    # Until a job has resized it, there is only the upload, whose metadata nobody may see.
    is_pending = models.BooleanField(default=False)

    class Meta(EventPart.Meta):
        default_related_name = "images"
        constraints = [
            *EventPart.Meta.constraints,
            models.UniqueConstraint(fields=["team", "source_hash"], name="image_stored_once"),
        ]

    def __str__(self) -> str:
        return self.external_id

    def stored_as(self, size: str) -> str:
        extension = "" if size == ORIGINAL else ".webp"
        return f"entries/{self.event.uid}/{self.external_id}-{size}{extension}"


def image_ids(content: Content) -> list[str]:
    return [image for image in [content.get("thumbnail"), *content.get("images", [])] if image]
