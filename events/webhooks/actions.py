from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

_AUDIENCE = Audience.ACTOR
ADDED = action("webhook.added", _("added the webhook {webhook}"), _AUDIENCE)
CHANGED = action("webhook.changed", _("changed the webhook {webhook}: {fields}"), _AUDIENCE)
REMOVED = action("webhook.removed", _("removed the webhook {webhook}"), _AUDIENCE)
ROTATED = action("webhook.rotated", _("replaced the secret of the webhook {webhook}"), _AUDIENCE)
TESTED = action("webhook.tested", _("sent a test to the webhook {webhook}"), _AUDIENCE)
REPLAYED = action("webhook.replayed", _("sent {count} messages to {webhook} again"), _AUDIENCE)
GONE = action("webhook.gone", _("paused the webhook {webhook}, which answered 410 Gone"), _AUDIENCE)
