from django.utils.translation import gettext_lazy as _

from audit.actions import Shows, action

_SHOWS = Shows.TO_ITS_ACTOR
ADDED = action("webhook.added", _("added the webhook {webhook}"), _SHOWS)
CHANGED = action("webhook.changed", _("changed the webhook {webhook}: {fields}"), _SHOWS)
REMOVED = action("webhook.removed", _("removed the webhook {webhook}"), _SHOWS)
ROTATED = action("webhook.rotated", _("replaced the secret of the webhook {webhook}"), _SHOWS)
TESTED = action("webhook.tested", _("sent a test to the webhook {webhook}"), _SHOWS)
REPLAYED = action("webhook.replayed", _("sent {count} messages to {webhook} again"), _SHOWS)
GONE = action("webhook.gone", _("paused the webhook {webhook}, which answered 410 Gone"), _SHOWS)
