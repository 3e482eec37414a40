from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

LINK_MADE = action("sponsor.link_made", _("made a new sponsor's link for {prize}"))
LINK_REMOVED = action("sponsor.link_removed", _("removed the sponsor's link for {prize}"))
NOTED = action("sponsor.noted", _("saved notes on the entrants for {prize}"), Audience.ACTOR)
