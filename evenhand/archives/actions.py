from django.utils.translation import gettext_lazy as _

from audit.actions import action

EXPORTED = action("event.exported", _("exported the event {event}"))
RESTORED = action(
    "event.restored",
    _("restored the event {event} from an archive, whose log of {entries} entries ends in {head}"),
)
