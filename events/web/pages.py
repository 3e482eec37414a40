from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from evenhand.core.errors import Refusal
from events.access import Access, Permission, authorize

EventView = Callable[Concatenate[HttpRequest, Access, ...], HttpResponseBase]
View = Callable[..., HttpResponseBase]


def authorize_request(request: HttpRequest, slug: str, *any_of: Permission) -> Access:
    """Authorize the request, and give its templates `access`, `event` and the event's zone."""
    access = vars(request)["access"] = authorize(request.user, slug, *any_of)
    timezone.activate(access.event.zone)
    return access


def event_context(request: HttpRequest) -> dict[str, object]:
    access = getattr(request, "access", None)
    return {"access": access, "event": access.event} if access else {}


def event_page(*any_of: Permission, post: bool = False) -> Callable[[EventView], View]:
    """Hand the view the viewer's access in place of the URL's slug."""

    def decorate(view: EventView) -> View:
        @wraps(view)
        @require_http_methods(["GET", "HEAD", "POST"] if post else ["GET", "HEAD"])
        def guarded(request: HttpRequest, slug: str, **arguments: str | int) -> HttpResponseBase:
            return view(request, authorize_request(request, slug, *any_of), **arguments)

        return guarded

    return decorate


form_page = require_http_methods(["GET", "HEAD", "POST"])


def paginate(request: HttpRequest, rows: Any, per_page: int) -> Page[Any]:
    """Return the page of rows that the request asks for."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def refusal_of(check: Callable[[], object]) -> Refusal | None:
    """Return why a service would refuse, for a page to say in place of its button."""
    try:
        check()
    except Refusal as refusal:
        return refusal
    return None
