"""Verifies addresses, and gives a verified one the places that are waiting for it."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from audit.services import open_log
from evenhand.core.errors import Conflict
from events.access import Viewer, require_account
from events.accounts.actions import ADDRESS_VERIFIED
from events.accounts.links import require_own_link
from events.accounts.services import own_account, recover_account
from events.models import Person, User
from events.services.people import claim_place


def verify_by_link(viewer: Viewer, *, key: str) -> list[Person]:
    """Verify the viewer's address by its mailed link, and return the places that they gain."""
    user = require_account(viewer)
    require_own_link(user, key)
    _mark_verified(user)
    return claim_waiting_places(user)


@transaction.atomic
def verify_by_code(user: User) -> bool:
    """Verify the address after a sign-in by code, and return whether it was unverified.

    The password is dropped: a code shows who reads the mail, but not that they chose it.
    """
    if first := _mark_verified(user):
        recover_account(user, password=None)
    return first


def claim_waiting_places(user: User) -> list[Person]:
    if not user.verified_at or user.is_demo:
        return []
    # A place that an organizer has reset is claimed by its new link alone.
    waiting = Person.objects.filter(email=user.email, user=None, invitation_number=1)
    claimed = []
    for seen in waiting.select_related("event").order_by("pk"):
        # Somebody who has another role in the event keeps that one.
        with suppress(Conflict), open_log(seen.event.chain, actor=user.actor) as log:
            # Read again under the lock: the place may have been claimed or reset since.
            place = waiting.filter(pk=seen.pk).select_related("event").first()
            if place and not place.event.archived_at:
                claimed.append(claim_place(log, place, user))
    return claimed


def _mark_verified(user: User) -> bool:
    with own_account(user) as (log, current):
        if current.verified_at or current.is_demo:
            return False
        user.verified_at = timezone.now()
        user.save(update_fields=["verified_at"])
        log.record(ADDRESS_VERIFIED)
    return True
