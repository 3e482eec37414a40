"""Links that hand a place in an event to whoever is signed in.

Organizers can copy them, so a link never verifies an address or signs anybody in.
"""

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils.translation import gettext as _

from evenhand.core.errors import Hidden
from events.access import Viewer
from events.models import Person


def invitation_url(person: Person) -> str | None:
    if person.user_id:
        return None
    token = _signer().sign_object([person.pk, person.invitation_number])
    return settings.BASE_URL + reverse("invitation", args=[token])


def invited_person(viewer: Viewer, token: str) -> Person:
    """The place that the link opens, while it is free or the viewer's own."""
    try:
        pk, number = _signer().unsign_object(token)
        person = Person.objects.select_related("event").get(pk=pk, invitation_number=number)
        if person.user_id in (None, viewer.pk):
            return person
    except (signing.BadSignature, Person.DoesNotExist):
        pass
    raise Hidden(
        _("This invitation has been used or cancelled. Ask the organizer for a new link."),
        code="invitation_invalid",
    )


def _signer() -> signing.Signer:
    return signing.Signer(salt="invitation", sep=".")
