from django.db import models
from django.utils.translation import gettext_lazy as _

from events.models import EventPart, Prize
from submissions.models import Project


class SponsorLink(EventPart):
    """The way in to one prize's entrants. Its token is signed, so no secret is stored."""

    prize = models.OneToOneField(Prize, models.CASCADE, related_name="sponsor_link")
    # Part of the token: raising it cancels the link, and keeps the notes.
    invitation_number = models.PositiveIntegerField(default=1)

    class Meta(EventPart.Meta):
        default_related_name = "sponsor_links"

    def __str__(self) -> str:
        return str(self.prize)


class SponsorNote(models.Model):
    link = models.ForeignKey(SponsorLink, models.CASCADE, related_name="notes", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    text = models.TextField(_("notes"), max_length=2000, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["link", "project"], name="one_note_each")]

    def __str__(self) -> str:
        return f"{self.link}: {self.project}"
