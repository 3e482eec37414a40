from django.utils.translation import gettext_lazy as _

from audit.actions import action

SENT = action("announcement.sent", _("sent an announcement to {audience} ({count} people)"))
WITHDRAWN = action("announcement.withdrawn", _("withdrew an announcement"))
