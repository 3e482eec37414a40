from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

# These change who can be sent where, so they keep the default, which renews the floor plan.
TABLES_SET = action("floor.tables_set", _("changed the tables of {count} projects"))
STARTED = action("floor.started", _("put the round {round} on the floor"))
STOPPED = action("floor.stopped", _("took the round {round} off the floor"))
WALKED_IN = action("floor.walked_in", _("walked in to judge {round}, as {person}"))
GUEST_REMOVED = action("floor.guest_removed", _("took the guest {person} off {round}"))
STAGE_SET = action("floor.stage_set", _("set the running order of {round}, or moved it on"))
TYPED_IN = action("floor.typed_in", _("typed in {count} rows from the paper sheet of {person}"))
ROW_REMOVED = action("floor.row_removed", _("removed the paper row of {person} about {project}"))
ACCEPTED = action("floor.accepted", _("accepted {count} held marks in {round}"))

_AUDIENCE = Audience.ORGANIZERS
DECLINED = action("floor.declined", _("declined {count} held marks in {round}"), _AUDIENCE)
SHEETS_MADE = action("floor.sheets_made", _("made score sheets for {round}"), _AUDIENCE)
BADGES_ISSUED = action("floor.badges_issued", _("issued {count} badges"), _AUDIENCE)
BADGE_REVOKED = action("floor.badge_revoked", _("revoked the badge of {person}"), _AUDIENCE)
TAPPED = action("floor.tapped", _("marked {project} as {kind}"), _AUDIENCE)
NOT_COUNTED = action(
    "floor.not_counted", _("sent a mark for {project} that was {status}"), _AUDIENCE
)
UNDONE = action("floor.undone", _("took back what was said about {project}"), _AUDIENCE)
RESTORED = action("floor.restored", _("said that {project} is back at its table"), _AUDIENCE)
