from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

OPENED = action(
    "round.meeting_opened",
    _("opened ranking {run} of {round} to its judges, for the panel meeting"),
    Audience.ORGANIZERS,
)
CLOSED = action(
    "round.meeting_closed", _("closed the panel meeting of {round}"), Audience.ORGANIZERS
)
