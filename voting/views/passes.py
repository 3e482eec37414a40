"""The cookie that holds a ballot pass. A session would store it beside an account."""

from datetime import timedelta
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control

from events.access import Access, Permission
from events.web.pages import EventView, View, event_page
from voting.voters import Voter, as_visitor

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


def get_pass(request: HttpRequest) -> str:
    return request.COOKIES.get(COOKIE, "")


def set_pass(response: HttpResponseBase, voter: Voter) -> HttpResponseBase:
    response.set_cookie(
        COOKIE,
        voter.ballot_pass,
        max_age=COOKIE_LIFE,
        path=reverse("ballot", args=[voter.poll.event.slug]),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
