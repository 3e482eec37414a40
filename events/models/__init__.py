from events.accounts.models import ApiToken, User
from events.mail.models import OutgoingMail
from events.models.consents import Consent
from events.models.events import Event, EventPart, Person, Role, Track, new_external_id
from events.models.grants import EventGrant, EventGroupGrant, TrackGrant, TrackGroupGrant
from events.models.prizes import Prize
from events.models.sponsors import Sponsor
from events.web.models import KeptAnswer

__all__ = [
    "ApiToken",
    "Consent",
    "Event",
    "EventGrant",
    "EventGroupGrant",
    "EventPart",
    "KeptAnswer",
    "OutgoingMail",
    "Person",
    "Prize",
    "Role",
    "Sponsor",
    "Track",
    "TrackGrant",
    "TrackGroupGrant",
    "User",
    "new_external_id",
]
