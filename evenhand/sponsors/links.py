"""A sponsor's token, and what it opens: one prize's entrants, notes and choice."""

from django.conf import settings
from django.utils.translation import gettext as _

from evenhand.core.errors import Hidden
from evenhand.sponsors.models import SponsorLink
from events.signed_links import link_builder, signed_lookup


def sponsor_url(link: SponsorLink) -> str:
    return link_builder("sponsor")(link.pk, link.invitation_number, link.external_id)


def open_link(token: str) -> SponsorLink:
    """Return the token's link. A forged one and a cancelled one get the same refusal."""
    links = SponsorLink.objects.filter(**signed_lookup("sponsor", token))
    for link in links.select_related("event", "prize"):
        if settings.DEMO or not link.event.is_demo:
            link.prize.event = link.event
            return link
    raise Hidden(_("This link no longer works. Ask the organizers for a new one."))
