"""The features that bring their own addresses."""

from django.urls import URLPattern, URLResolver

from evenhand.portal.archive.urls import routes as archive
from evenhand.portal.arrivals.urls import routes as arrivals
from evenhand.portal.certificates.urls import routes as certificates
from evenhand.portal.widget.urls import routes as widget
from events.webhooks.urls import routes as webhooks
from judging.floor.urls import routes as floor
from judging.pairwise.urls import routes as pairwise
from voting.urls import routes as voting

FEATURES = [archive, arrivals, certificates, floor, pairwise, voting, webhooks, widget]


def mounted_at(place: str) -> list[URLPattern | URLResolver]:
    """Their patterns for one field of `Routes`."""
    return [pattern for routes in FEATURES for pattern in getattr(routes, place)]
