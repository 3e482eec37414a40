from collections.abc import Iterable

from django.db.models import Q, QuerySet

from audit.models import Entry
from events.models import Person, User


def entries_by(user: User, places: Iterable[Person]) -> QuerySet[Entry]:
    """Inside an event, the log knows a person by their place and not by their account."""
    theirs = Q(actor=user.actor)
    for place in places:
        theirs |= Q(chain=place.event.chain, actor=f"person:{place.external_id}")
    return Entry.objects.filter(theirs)
