"""The cookies that hold ballot passes. A session would store one beside an account.

A device may be shared, so there is one for each account, and one for whoever is signed out.
"""

from datetime import timedelta
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control

from events.access import Access, Permission
from events.web.pages import EventView, View, event_page
from voting.models import Poll
from voting.selectors.ballots import stored_choices
from voting.voters import Voter, as_visitor, from_pass, mailbox_digest

COOKIE = "ballot"
COOKIE_LIFE = timedelta(days=180)


def voting_page(view: EventView) -> View:
    """Decorate a voter's page: its refusals are logged without a name, and it is not cached."""

    @event_page(Permission.VIEW, post=True)
    @wraps(view)
    def page(request: HttpRequest, access: Access, **arguments: str) -> HttpResponseBase:
        access = vars(request)["access"] = as_visitor(access)
        response = view(request, access, **arguments)
        patch_cache_control(response, private=True, no_store=True)
        return response

    return page


def get_pass(request: HttpRequest, poll: Poll) -> str:
    """Return the pass that this person has opened on this device, and never somebody else's."""
    if own := request.COOKIES.get(cookie_name(request, poll)):
        return own
    # A link that they opened before signing in is theirs if it went to their address.
    signed_out, address = request.COOKIES.get(COOKIE, ""), getattr(request.user, "email", "")
    voter = from_pass(poll, signed_out) if signed_out and address else None
    return signed_out if voter and voter.mailbox == mailbox_digest(poll, address) else ""


def unclaimed_voter(request: HttpRequest, poll: Poll) -> Voter | None:
    """Return a ballot from before this person signed in, if only they can say whose it is."""
    if cookie_name(request, poll) in request.COOKIES or COOKIE not in request.COOKIES:
        return None
    voter = from_pass(poll, request.COOKIES[COOKIE])
    return voter if voter and not voter.mailbox and stored_choices(voter) is not None else None


def set_pass(
    request: HttpRequest, response: HttpResponseBase, poll: Poll, ballot_pass: str
) -> HttpResponseBase:
    response.set_cookie(
        cookie_name(request, poll),
        ballot_pass,
        max_age=COOKIE_LIFE,
        path=reverse("ballot", args=[poll.event.slug]),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def forget_pass(response: HttpResponseBase, poll: Poll, name: str) -> None:
    response.delete_cookie(name, path=reverse("ballot", args=[poll.event.slug]), samesite="Lax")


def cookie_name(request: HttpRequest, poll: Poll) -> str:
    user = request.user
    return f"{COOKIE}-{poll.digest('cookie', user.uid)[:12]}" if user.is_authenticated else COOKIE
