from collections.abc import Iterable

from django.db.models import Q, QuerySet

from audit.models import Entry
from events.models import Person, User


def entries_by(user: User, places: Iterable[Person]) -> QuerySet[Entry]:
    """Return the entries that the user made, as their account or as one of these places."""
    theirs = Q(actor=user.actor)
    for place in places:
        theirs |= Q(chain=place.event.chain, actor=f"person:{place.external_id}")
    return Entry.objects.filter(theirs)
