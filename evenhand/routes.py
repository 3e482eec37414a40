"""Collects every feature's addresses, for the pages, the API and the admin to mount."""

from importlib import import_module

from django.urls import URLPattern, URLResolver

# Each has a `urls` module with its `routes`.
FEATURES = [
    "events",
    "events.accounts",
    "events.webhooks",
    "submissions",
    "judging",
    "judging.floor",
    "judging.meeting",
    "judging.pairwise",
    "voting",
    "evenhand.results",
    "evenhand.announcements",
    "evenhand.archives",
    "evenhand.audit_log",
    "evenhand.certificates",
    "evenhand.home",
    "evenhand.imports",
    "evenhand.lifecycle",
    "evenhand.privacy",
    "evenhand.sponsors",
    "evenhand.widget",
]


def mounted_at(place: str) -> list[URLPattern | URLResolver]:
    """Return every feature's patterns for one field of `Routes`."""
    routes = (import_module(f"{feature}.urls").routes for feature in FEATURES)
    return [pattern for each in routes for pattern in getattr(each, place)]
