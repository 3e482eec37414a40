from collections.abc import Iterable

from django.db.models import Q, QuerySet

from audit.models import Entry
from events.access import Viewer, require_account
from events.models import ApiToken, Event, Person, User
from events.selectors import managed_events


def own_places(viewer: Viewer) -> QuerySet[Person]:
    places = require_account(viewer).places.select_related("event")
    return places.order_by("-event__submissions_close", "pk")


def own_events(viewer: Viewer) -> QuerySet[Event]:
    """Those in which the viewer has a place, or which they run as a site admin."""
    own = Q(pk__in=own_places(viewer).values("event")) | Q(pk__in=managed_events(viewer))
    return Event.objects.filter(own).order_by("-submissions_close", "pk")


def own_tokens(viewer: Viewer) -> QuerySet[ApiToken]:
    return require_account(viewer).tokens.select_related("event").order_by("-pk")


def entries_by(user: User, places: Iterable[Person]) -> QuerySet[Entry]:
    """Inside an event, the log knows a person by their place and not by their account."""
    theirs = Q(actor=user.actor)
    for place in places:
        theirs |= Q(chain=place.event.chain, actor=f"person:{place.external_id}")
    return Entry.objects.filter(theirs)
