from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.urls import URLPattern, URLResolver, reverse

Patterns = Sequence[URLPattern | URLResolver]


@dataclass(frozen=True)
class Routes:
    """One feature's addresses, by where the portal mounts them."""

    pages: Patterns = ()  # /
    event_pages: Patterns = ()  # /events/<slug>/
    api: Patterns = ()  # /api/v1/
    event_api: Patterns = ()  # /api/v1/events/<slug>/
    admin: Patterns = ()  # /admin/
    event_admin: Patterns = ()  # /admin/event/<slug>/


def absolute_url(route: str, *args: object) -> str:
    """Return the route's address at EVENHAND_URL. The Host header cannot be trusted."""
    return settings.BASE_URL + reverse(route, args=args)
