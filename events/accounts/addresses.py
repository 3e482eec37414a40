"""Verifies and changes addresses, and gives a verified one the places that are waiting for it."""

from contextlib import suppress

from allauth.account.models import EmailAddress
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import open_log, throttle
from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.core.mailboxes import mailbox
from events.access import Viewer, require_account
from events.accounts.actions import ACCOUNT_CHANGED, ADDRESS_VERIFIED
from events.accounts.links import LINK_LIFE, address_change_url, address_in_link, require_own_link
from events.accounts.services import end_sessions, own_account, recover_account
from events.mail.messages import send_template
from events.mail.models import Priority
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
    """Verify the address after a sign-in by code or provider, and return whether it was not.

    The password is dropped: a code shows who reads the mail, but not that they chose it.
    """
    if first := _mark_verified(user):
        recover_account(user, password=None)
    return first


def account_vouched_for(email: str, *, name: str) -> User:
    """Return the account at an address that a provider has verified, creating it if need be."""
    new = User(email=email.lower(), name=name, verified_at=timezone.now())
    new.set_unusable_password()
    with open_log(SITE_CHAIN, actor=new.actor) as log:
        return User.objects.filter(email=new.email).first() or User.objects.create_account(log, new)


def request_address_change(viewer: Viewer, *, email: str) -> None:
    """Mail the new address a link. Nothing changes until the link is used."""
    user, email = require_account(viewer), email.lower()
    if user.is_demo:
        raise Conflict(_("Demo accounts keep their addresses."), code="demo_account")
    for party in (user.uid, sha256(mailbox(email))):
        throttle(f"address_change:{party}", limit=3, seconds=10 * 60)
    _require_free(email)
    subject, url = _("Confirm your new address"), address_change_url(user, email)
    template = "mail/address_change.txt"
    send_template(email, subject, template, Priority.AWAITED, url=url, days=LINK_LIFE.days)


def change_address(viewer: Viewer, *, key: str) -> list[Person]:
    """Move the account to the address in its link, and return the places that it gains."""
    user = require_account(viewer)
    email = address_in_link(user, key)
    with own_account(user) as (log, before):
        _require_free(email)
        user.email, user.verified_at = email, timezone.now()
        user.save(update_fields=["email", "verified_at"])
        # allauth's copy of the old address would go on getting codes and reset links.
        EmailAddress.objects.filter(user=user).delete()
        end_sessions(user)
        log.record(ACCOUNT_CHANGED, account=str(user.uid), fields=["email"])
        if before.verified_at:
            subject = _("Your account has a new address")
            send_template(before.email, subject, "mail/address_changed.txt", email=email)
    return claim_waiting_places(user)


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


def _require_free(email: str) -> None:
    if User.objects.filter(email=email).exists():
        raise Conflict(_("An account has this address already."), code="address_taken")
