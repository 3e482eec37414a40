from typing import TypeVar

from django.db.models import Count, Q, QuerySet
from guardian.shortcuts import get_objects_for_user

from audit.models import Entry
from evenhand.core.errors import NotFound
from events.access import Access, Permission, Viewer
from events.models import Consent, Event, EventPart, Person, Track

Part = TypeVar("Part", bound=EventPart)


def by_id(rows: QuerySet[Part], external_id: str) -> Part:
    """Return the row with this id, for a viewer who may list `rows` and so learn of a miss."""
    for row in rows.filter(external_id=external_id):
        return row
    raise NotFound


def managed_events(viewer: Viewer) -> QuerySet[Event]:
    if not viewer.is_authenticated or viewer.needs_second_factor:
        return Event.objects.none()
    events = Event.objects.filter(is_demo=True) if viewer.is_demo else Event.objects.all()
    granted: QuerySet[Event] = get_objects_for_user(
        viewer, Permission.MANAGE.value, events, use_groups=False, accept_global_perms=False
    )
    return granted.order_by("-submissions_close", "pk")


def listed_events(viewer: Viewer) -> QuerySet[Event]:
    """Return the public events and the viewer's own."""
    listed = Q(visibility=Event.Visibility.PUBLIC)
    if viewer.is_authenticated:
        listed |= Q(pk__in=viewer.eventgrant_set.values("content_object"))
        listed |= Q(pk__in=managed_events(viewer).values("pk"))
    return Event.objects.filter(listed).order_by("-submissions_close", "pk")


def tracks(access: Access) -> QuerySet[Track]:
    access.require(Permission.VIEW)
    return access.event.tracks.all()


def people(access: Access) -> QuerySet[Person]:
    access.require(Permission.MANAGE)
    return access.event.people.order_by("pk")


def person(access: Access, person_id: str) -> Person:
    return by_id(people(access), person_id)


def consents_of(person: Person) -> dict[str, bool]:
    """Return the person's latest answer to each wording."""
    return dict(person.consents.values_list("wording", "given"))


def open_consent_boxes(event: Event, viewer: Viewer) -> dict[str, bool]:
    """Return the boxes that the viewer has not answered, or has to tick and has not."""
    answers: dict[str, bool] = {}
    if (boxes := event.consent_boxes) and viewer.is_authenticated:
        own = Consent.objects.filter(person__event=event, person__user=viewer)
        answers.update(own.values_list("wording", "given"))
    return {
        wording: required
        for wording, required in boxes.items()
        if wording not in answers or (required and not answers[wording])
    }


def audit_entries(access: Access) -> QuerySet[Entry]:
    access.require(Permission.MANAGE)
    return Entry.objects.filter(chain=access.event.chain).select_related("note").order_by("number")


def judges_of_all(tracks: QuerySet[Track]) -> list[Person]:
    """Return the judges who cover every one of the tracks, and so also get those added later."""
    judges = Person.objects.filter(tracks__in=tracks).annotate(covered=Count("tracks"))
    return list(judges.filter(covered=tracks.count()).order_by("pk"))
