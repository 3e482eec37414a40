from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

COMPARED = action("comparison.made", _("preferred {project} to {loser}"), Audience.ORGANIZERS)
TAKEN_BACK = action(
    "comparison.taken_back", _("took back preferring {project} to {loser}"), Audience.ORGANIZERS
)
SPAN_EXCLUDED = action(
    "span.excluded", _("excluded comparisons made in {round} from {starts_at} until {ends_at}")
)
SPAN_RESTORED = action(
    "span.restored", _("counted again those made in {round} from {starts_at} until {ends_at}")
)
