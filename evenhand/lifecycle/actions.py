from django.utils.translation import gettext_lazy as _

from audit.actions import action

EVENT_CLONED = action("event.cloned", _("created the event as a copy of {source}"))
