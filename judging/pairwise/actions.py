from django.utils.translation import gettext_lazy as _

from audit.actions import Shows, action

COMPARED = action("comparison.made", _("preferred {project} to {loser}"), Shows.TO_ORGANIZERS)
TAKEN_BACK = action(
    "comparison.taken_back", _("took back preferring {project} to {loser}"), Shows.TO_ORGANIZERS
)
