from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

EVENT_CREATED = action("event.created", _("created the event"))
EVENT_CLONED = action("event.cloned", _("created the event as a copy of {source}"))
EVENT_CHANGED = action("event.changed", _("changed the event: {fields}"))
EVENT_ARCHIVED = action("event.archived", _("archived the event"))
EVENT_UNARCHIVED = action("event.unarchived", _("took the event out of the archive"))
DEADLINE_MOVED = action("event.deadline_moved", _("moved the deadline from {old} to {new}"))
TRACK_ADDED = action("track.added", _("added the track {track}"))
TRACK_CHANGED = action("track.changed", _("renamed the track {track}"))
TRACK_REMOVED = action("track.removed", _("removed a track"))
PRIZE_ADDED = action("prize.added", _("added the prize {prize}"))
PRIZE_CHANGED = action("prize.changed", _("changed the prize {prize}: {fields}"))
PRIZE_REMOVED = action("prize.removed", _("removed a prize"))

SPONSOR_ADDED = action("sponsor.added", _("added the sponsor {sponsor}"))
SPONSOR_CHANGED = action("sponsor.changed", _("changed the sponsor {sponsor}: {fields}"))
SPONSOR_REMOVED = action("sponsor.removed", _("removed a sponsor"))
PERSON_ADDED = action("person.added", _("added {person} as {role}"))
REGISTERED = action("person.registered", _("registered as a participant"))
CONSENTS_ANSWERED = action(
    "person.consents_answered", _("answered the consent boxes"), Audience.ACTOR
)
PERSON_CHANGED = action("person.changed", _("changed the details of {person}: {fields}"))
PERSON_REMOVED = action("person.removed", _("removed {person} ({role})"))
TRACK_GIVEN = action("person.track_given", _("gave {person} the track {track}"))
TRACK_TAKEN = action("person.track_taken", _("took the track {track} from {person}"))
INVITATIONS_MAILED = action("person.mailed", _("mailed {count} invitations"))
PLACE_CLAIMED = action("person.claimed", _("linked an account to the place of {person} ({role})"))
PLACE_RESET = action("person.reset", _("cancelled the access and invitation link of {person}"))
PRIZES_ORDERED = action("prize.ordered", _("changed the order of the prizes"))
