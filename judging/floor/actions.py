from django.utils.translation import gettext_lazy as _

from audit.actions import Shows, action

# These change who can be sent where, so they keep the default, which renews the floor plan.
TABLES_SET = action("floor.tables_set", _("changed the tables of {count} projects"))
STARTED = action("floor.started", _("put the round {round} on the floor"))
STOPPED = action("floor.stopped", _("took the round {round} off the floor"))
TYPED_IN = action("floor.typed_in", _("typed in {count} rows from the paper sheet of {person}"))
ACCEPTED = action("floor.accepted", _("accepted {count} held marks in {round}"))

_SHOWS = Shows.TO_ORGANIZERS
DECLINED = action("floor.declined", _("declined {count} held marks in {round}"), _SHOWS)
BADGES_ISSUED = action("floor.badges_issued", _("issued {count} badges"), _SHOWS)
BADGE_REVOKED = action("floor.badge_revoked", _("revoked the badge of {person}"), _SHOWS)
TAPPED = action("floor.tapped", _("marked {project} as {kind}"), _SHOWS)
NOT_COUNTED = action("floor.not_counted", _("sent a mark for {project} that was {status}"), _SHOWS)
UNDONE = action("floor.undone", _("took back what was said about {project}"), _SHOWS)
RESTORED = action("floor.restored", _("said that {project} is back at its table"), _SHOWS)
