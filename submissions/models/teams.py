from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.deletion import Collector
from django.utils.translation import gettext_lazy as _

from events.models import EventPart, Person


class Team(EventPart):
    name = models.CharField(_("name"), max_length=200)
    members = models.ManyToManyField(Person, through="Membership", related_name="teams")
    # Part of the signed invite link: raising it cancels the links given out so far.
    invitation_number = models.PositiveIntegerField(default=1, editable=False)
    extended_until = models.DateTimeField(
        _("deadline extended until"),
        null=True,
        blank=True,
        help_text=_("For this team alone. Empty it to end the extension."),
    )
    extension_reason = models.CharField(
        _("reason"), max_length=1000, blank=True, help_text=_("The team sees this.")
    )
    # The last member to leave, who can come back to its draft.
    left_by = models.ForeignKey(
        Person, models.SET_NULL, null=True, blank=True, editable=False, related_name="left_teams"
    )

    class Meta(EventPart.Meta):
        verbose_name = _("team")
        default_related_name = "teams"

    def __str__(self) -> str:
        return self.name

    @property
    def deadline(self) -> datetime:
        return max(filter(None, [self.event.submissions_close, self.extended_until]))


def protect_last_member(collector: Collector, field: Any, memberships: Any, using: str) -> None:
    """Cascade a person's deletion, unless it leaves a submitted project with no member."""
    teams = Team.objects.filter(pk__in=memberships.values("team"), projects__status="submitted")
    stranded = any(team.memberships.count() == 1 for team in teams)
    (models.PROTECT if stranded else models.CASCADE)(collector, field, memberships, using)


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships", db_index=False)
    person = models.ForeignKey(Person, protect_last_member, related_name="memberships")
    is_captain = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["team", "person"], name="member_once"),
            models.UniqueConstraint(
                fields=["team"], condition=Q(is_captain=True), name="one_captain"
            ),
            # A file may say otherwise, and that is for the organizer to settle.
            models.UniqueConstraint(
                fields=["person"], condition=Q(imported=False), name="one_team_per_person"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.person} ({self.team})"
