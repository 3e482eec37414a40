from django.utils.translation import gettext_lazy as _

from audit.actions import action

EVENT_IMPORTED = action(
    "event.imported", _("imported the event with {projects} projects and {reviews} reviews")
)
EVENT_CLONED = action("event.cloned", _("created the event as a copy of {source}"))
PUBLISHED = action(
    "results.published", _("published ranking {run} as version {version} of the results")
)
TIE_SETTLED = action("results.tie_settled", _("settled the tie for {prize} in favour of {chosen}"))
TIE_REOPENED = action("results.tie_reopened", _("took back the decision on {prize}"))
