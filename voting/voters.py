"""Identifies voters by digests, which tell them apart and name nobody."""

import ipaddress
import secrets
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import cast
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from audit.services import VISITOR
from evenhand.core import mailboxes
from evenhand.core.errors import Closed, Forbidden
from events.access import Access
from events.models import User
from voting.models import Poll

FRESH_FOR = timedelta(hours=1)


@dataclass(frozen=True)
class Voter:
    poll: Poll
    key: str
    mailbox: str | None = None
    family: str = ""
    domain: str = ""
    fresh: bool = False
    unproven: bool = False  # The address was only typed in.
    within: str = ""  # Marks of every domain that the address is under, in case fewer are allowed.

    @property
    def ballot_pass(self) -> str:
        """Return the token that opens the ballot. Only the voter's device or mailbox keeps it."""
        parts = [self.key, self.mailbox or "", self.family, self.domain, self.within]
        return _signer(self.poll).sign("-".join(parts))

    @property
    def is_allowed(self) -> bool:
        """Whether the address is still within the vote's domains, which can change."""
        poll, allowed = self.poll, [mailboxes.ascii_domain(d) for d in self.poll.domains.split()]
        if not self.within:  # A pass from 0.2.0 knows only its provider.
            providers = (poll.digest("domain", mailboxes.provider(f"x@{d}")) for d in allowed)
            return not allowed or self.domain in providers
        return not allowed or any(_mark(poll, d) in self.within.split("_") for d in allowed)


@dataclass(frozen=True)
class Origin:
    """Where a request came from."""

    network: str = ""  # Empty where it is not known.
    browser: str = ""


def identify_voter(access: Access, poll: Poll, ballot_pass: str) -> Voter | None:
    if not access.sees_entries:  # A ballot lists them, so no pass opens one.
        return None
    if ballot_pass and (voter := from_pass(poll, ballot_pass)):
        return voter
    user = access.user
    if user is None or (user.is_demo and not access.event.is_demo):
        return None
    match poll.mode:
        case Poll.Mode.EMAIL if proves_mailbox(user):
            allowed = mailboxes.is_within(user.email, poll.domains)
            return from_address(poll, user.email) if allowed else None
        case Poll.Mode.PARTICIPANTS if access.enters:
            return _from_account(poll, user)
        case Poll.Mode.ACCOUNT | Poll.Mode.LINK:
            return _from_account(poll, user)
    return None


def require_voter(access: Access, poll: Poll, ballot_pass: str) -> Voter:
    if poll.sealed_at:  # Sealing ends every pass, and "closed" is a better answer than "unknown".
        raise Closed(_("Voting has closed, and the ballots are sealed."), code="voting_closed")
    access.require_entries()
    if voter := identify_voter(access, poll, ballot_pass):
        return voter
    if poll.mode in (Poll.Mode.ACCOUNT, Poll.Mode.PARTICIPANTS):
        raise Forbidden
    raise Forbidden(_("This vote needs a ballot pass. Get one first."), code="no_ballot_pass")


def from_pass(poll: Poll, ballot_pass: str) -> Voter | None:
    try:
        key, mailbox, family, domain, *within = _signer(poll).unsign(ballot_pass).split("-")
    except signing.BadSignature:
        return None
    voter = Voter(poll, key, mailbox or None, family, domain, within="".join(within))
    return voter if voter.is_allowed else None


def from_address(poll: Poll, address: str) -> Voter:
    mailbox = mailbox_digest(poll, address)
    family = poll.digest("family", mailboxes.family(address))
    domain = poll.digest("domain", mailboxes.provider(address))
    labels = mailboxes.mailbox(address).rpartition("@")[2].split(".")
    within = "_".join(_mark(poll, ".".join(labels[start:])) for start in range(len(labels)))
    return Voter(poll, mailbox, mailbox, family, domain, within=within)


def anonymous_voter(poll: Poll) -> Voter:
    return Voter(poll, secrets.token_hex(16))


def proves_mailbox(user: User) -> bool:
    return bool(user.verified_at) and mailboxes.is_plain(user.email)


def account_digest(poll: Poll, uid: UUID) -> str:
    return poll.digest("account", uid)


def mailbox_digest(poll: Poll, address: str) -> str:
    return poll.digest("mailbox", mailboxes.mailbox(address))


def as_visitor(access: Access) -> Access:
    """Return the access with a visitor as its actor, so that the log never shows who voted."""
    return replace(access, actor=VISITOR)


def origin_of(request: HttpRequest) -> Origin:
    browser = [request.headers.get(name, "") for name in ("User-Agent", "Accept-Language")]
    return Origin(_network(request), " ".join(browser))


def _network(request: HttpRequest) -> str:
    try:
        address = ipaddress.ip_address(BaseThrottle().get_ident(cast(Request, request)) or "")
    except ValueError:
        return ""
    address = getattr(address, "ipv4_mapped", None) or address
    # A private peer may be a proxy or a container's gateway, and so stand for everybody.
    if not (address.is_global or (settings.PROXY_COUNT and "X-Forwarded-For" in request.headers)):
        return ""
    # One household has a whole /64.
    return str(ipaddress.ip_network((address, 32 if address.version == 4 else 64), strict=False))


def _from_account(poll: Poll, user: User) -> Voter:
    # Keyed by the account, or signing up as somebody's +tag would open their ballot.
    return replace(
        from_address(poll, user.email),
        key=account_digest(poll, user.uid),
        fresh=timezone.now() - user.joined_at < FRESH_FOR,
        unproven=not proves_mailbox(user),
    )


def _mark(poll: Poll, domain: str) -> str:
    return poll.digest("within", domain)[:10]


def _signer(poll: Poll) -> signing.Signer:
    return signing.Signer(salt=f"ballot:{poll.secret}", sep=".")
