from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from events.models import EventPart, User
from submissions.models import Project

MAX_LENGTH = 2000


class Comment(EventPart):
    class Badge(models.TextChoices):
        TEAM = "team", _("Team")
        ORGANIZER = "organizer", _("Organizer")

    project = models.ForeignKey(Project, models.CASCADE, verbose_name=_("project"))
    # Empty after a restore elsewhere, where the account does not exist.
    author = models.ForeignKey(User, models.CASCADE, null=True, blank=True)
    author_name = models.CharField(_("author"), max_length=200, blank=True)
    # Names can be typed by anybody, but this cannot.
    badge = models.CharField(max_length=10, choices=Badge, blank=True)
    text = models.TextField(_("comment"), validators=[MaxLengthValidator(MAX_LENGTH)])
    created_at = models.DateTimeField(_("written"), default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    hidden = models.BooleanField(_("hidden"), default=False)

    class Meta(EventPart.Meta):
        verbose_name = _("comment")
        default_related_name = "comments"

    def __str__(self) -> str:
        return self.external_id


class CommentReport(models.Model):
    """A reader's complaint, until an organizer has dealt with it."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="reports", db_index=False)
    reporter = models.ForeignKey(User, models.CASCADE, null=True, related_name="reports")
    reason = models.CharField(_("what is wrong with it"), max_length=300, blank=True)
    quoted = models.TextField()  # As it then read: an edit does not cover it up.

    class Meta:
        db_table = "voting_report"
        default_permissions = ()
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["comment", "reporter"], name="reported_once")
        ]

    def __str__(self) -> str:
        return self.reason
