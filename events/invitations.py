"""Links that hand a place in an event to whoever is signed in.

Organizers can copy them, so a link never verifies an address or signs anybody in.
"""

from django.utils.translation import gettext as _

from evenhand.core.errors import Hidden
from events.access import Viewer
from events.models import Person, Role
from events.signed_links import link_builder, signed_lookup


def invitation_url(person: Person) -> str | None:
    if person.user_id:
        return None
    return link_builder("invitation")(person.pk, person.invitation_number, person.external_id)


def invited_person(viewer: Viewer, token: str) -> Person:
    """Return the place that the link opens, while it is free or the viewer's own."""
    for person in Person.objects.filter(**signed_lookup("invitation", token)):
        if person.user_id in (None, viewer.pk):
            return person
    raise Hidden(
        _("This invitation has been used or cancelled. Ask the organizer for a new link."),
        code="invitation_invalid",
    )


def consent_boxes_for(person: Person) -> dict[str, bool]:
    """Return what to ask whoever takes the place. Any earlier holder's answers were not theirs."""
    is_free_to_enter = person.role == Role.PARTICIPANT and not person.user_id
    return person.event.consent_boxes if is_free_to_enter else {}
