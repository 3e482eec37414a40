from events.models.accounts import ApiToken, KeptAnswer, OutgoingMail, User
from events.models.events import Event, EventPart, Person, Role, Track, new_external_id
from events.models.grants import EventGrant, EventGroupGrant, TrackGrant, TrackGroupGrant
from events.models.prizes import Prize

__all__ = [
    "ApiToken",
    "Event",
    "EventGrant",
    "EventGroupGrant",
    "EventPart",
    "KeptAnswer",
    "OutgoingMail",
    "Person",
    "Prize",
    "Role",
    "Track",
    "TrackGrant",
    "TrackGroupGrant",
    "User",
    "new_external_id",
]
