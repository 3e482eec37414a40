from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import URLPattern, URLResolver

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
