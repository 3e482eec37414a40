"""Gives the demo accounts their places in a demo event."""

from collections.abc import Mapping

from django.db.models import Count, F, Q

from evenhand.demo.accounts import DemoAccount
from events.access import Access, Permission
from events.models import Event, Person, Role
from events.services.people import add_person, claim_place

ROLES = {
    "organizer": Role.ORGANIZER,
    "judge_a": Role.JUDGE,
    "judge_b": Role.JUDGE,
    "participant": Role.PARTICIPANT,
}


def cast(event: Event, accounts: Mapping[str, DemoAccount]) -> dict[str, Person]:
    """Each account's place, taken from the event's own people where it has some."""
    operator = Access.for_operator(event)
    places: dict[str, Person] = {}
    with operator.writing(Permission.MANAGE) as log:
        for part, role in ROLES.items():
            user = accounts[part].user
            place = (
                event.people.filter(Q(user=user) | Q(email=user.email)).first()
                or _free_place(event, role, beside=places.get("judge_a"))
                or add_person(operator, role=role, email=user.email, name=user.name)
            )
            places[part] = claim_place(log, place, user)
    return places


def _free_place(event: Event, role: Role, *, beside: Person | None) -> Person | None:
    free = event.people.filter(role=role, user=None).order_by("pk")
    if role != Role.JUDGE:
        return free.first()
    # The busiest judge has the most to show, and the second should be a peer in the same track.
    reachable = Count("reviews", filter=Q(reviews__project__track=F("tracks")), distinct=True)
    busiest = free.alias(work=reachable).order_by("-work", "pk")
    peers = free.filter(tracks__in=beside.tracks.all()) if beside else free
    return busiest.filter(pk__in=peers).first() or busiest.first()
