from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from audit.models import Entry
from evenhand.core.models import Immutable
from events.models import Event
from judging.models import RankingRun


class Publication(Immutable):
    """One version of an event's results. Earlier versions stay public."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="publications", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(RankingRun, models.PROTECT, related_name="publications")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="version_once")]

    def __str__(self) -> str:
        return gettext("Version %d") % self.number


class SiteEntry(Entry):
    """Gives the site's own audit chain a list of its own in the admin."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("site audit entry")
        verbose_name_plural = _("site audit log")
