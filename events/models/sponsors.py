from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from events.models.events import EventPart, picture_url


class Sponsor(EventPart):
    """Somebody whom the event's page thanks, whether or not they give a prize."""

    name = models.CharField(_("name"), max_length=200)
    website = models.CharField(
        _("website"),
        max_length=200,
        blank=True,
        validators=[URLValidator(["https", "http"])],
        help_text=_("Such as https://example.org"),
    )
    logo = models.CharField(max_length=100, blank=True, editable=False)  # Its name in storage.

    class Meta(EventPart.Meta):
        verbose_name = _("sponsor")
        default_related_name = "sponsors"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def logo_url(self) -> str:
        return picture_url(self.logo, "sponsor_logo", self.event.slug, self.external_id)
