"""A cache of public pages, which each worker renders once per change."""

from functools import wraps

from django.contrib.messages import get_messages
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from evenhand.core.hashing import sha256
from events.access import Access
from events.web.pages import EventView


def cached_for_visitors(view: EventView) -> EventView:
    """Cache the page for visitors. Put it inside `event_page`, which asks permission.

    The page may depend on its address, on audited writes and on whether submissions have closed.
    """

    @wraps(view)
    def cached(request: HttpRequest, access: Access, **arguments: str | int) -> HttpResponseBase:
        if access.user or request.method == "POST" or len(get_messages(request)):
            return view(request, access, **arguments)
        key = sha256(f"{access.cache_version} {request.get_full_path()}")
        if stored := caches["template_fragments"].get(key):
            return HttpResponse(stored[0], headers=stored[1])
        response = view(request, access, **arguments)
        holds_a_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
        if isinstance(response, HttpResponse) and response.status_code == 200 and not holds_a_token:
            caches["template_fragments"].set(key, (response.content, dict(response.headers)), 60)
        return response

    return cached
