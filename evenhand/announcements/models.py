from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from events.models import EventPart
from submissions.models import Team


class Group(models.TextChoices):
    EVERYONE = "everyone", _("Everyone")
    JUDGES = "judges", _("Judges")
    TEAMS = "teams", _("Teams")
    FINALISTS = "finalists", _("Finalists")
    WINNERS = "winners", _("Winners")
    WAITLIST = "waitlist", _("Those on a waiting list")
    OTHERS = "others", _("Teams that won no prize")


OUTCOME_GROUPS = (Group.WINNERS, Group.WAITLIST, Group.OTHERS)
# Their teams are fixed when it is sent, so that a correction congratulates nobody else.
FIXED_GROUPS = (Group.FINALISTS, *OUTCOME_GROUPS)


class Announcement(EventPart):
    audience = models.CharField(_("to"), max_length=10, choices=Group, default=Group.EVERYONE)
    subject = models.CharField(_("subject"), max_length=200)
    body = models.TextField(_("message"), max_length=5000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    recipients = models.PositiveIntegerField(default=0)  # When it was sent.
    # The key of the last person who was mailed. Null once there is nobody left.
    mailed_to = models.BigIntegerField(null=True, blank=True)

    class Meta(EventPart.Meta):
        default_related_name = "announcements"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.subject


class Addressee(models.Model):
    """A team that an announcement to one of the fixed groups went to."""

    announcement = models.ForeignKey(Announcement, models.CASCADE, db_index=False)
    team = models.ForeignKey(Team, models.CASCADE)
    prizes = models.TextField(blank=True)  # Their names and amounts, as they then were.

    class Meta:
        default_permissions = ()
        default_related_name = "addressees"
        constraints = [
            models.UniqueConstraint(fields=["announcement", "team"], name="addressed_once")
        ]

    def __str__(self) -> str:
        return f"{self.announcement}: {self.team}"
