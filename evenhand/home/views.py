from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evenhand.results import selectors
from events.access import Access, Permission
from events.models import Role
from events.selectors import listed_events, tracks
from events.services.catalogue import PRIZES, SPONSORS
from events.web.pages import event_page, paginate
from judging.models import Round
from judging.selectors import rounds
from submissions.selectors.teams import own_team
from submissions.views.teams import team_context

EVENTS_PER_PAGE = 24


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    page = paginate(request, selectors.with_stage(listed_events(request.user)), EVENTS_PER_PAGE)
    roles = (
        request.user.places.values_list("event", "role") if request.user.is_authenticated else []
    )
    labels = {event: Role(role).label for event, role in roles}
    cards = [(event, labels.get(event.pk)) for event in page]
    return render(request, "home/home.html", {"page": page, "cards": cards})


@event_page(Permission.VIEW)
def event(request: HttpRequest, access: Access) -> HttpResponse:
    listed = rounds.listed(access)
    context: dict[str, Any] = {
        # The template calls these only if it has not kept its text.
        "tracks": cache(lambda: tracks(access)),
        "prizes": cache(lambda: PRIZES.rows(access).select_related("budget")),
        "sponsors": cache(lambda: SPONSORS.rows(access)),
        "published": any(round.published_at for round in listed),
        "rounds": listed,
        "ways": cache(lambda: _ways_of_judging(listed)),
        "base_url": settings.BASE_URL,
        **team_context(access, own_team(access) if access.enters else None),
    }
    return render(request, "home/event.html", context)


def _ways_of_judging(listed: list[Round]) -> list[list[Round]]:
    """Group the rounds that judge alike, so that the page tells each way once."""
    ways: dict[str, list[Round]] = {}
    for round in listed:
        scoring = round.mode == Round.Mode.RUBRIC and (round.method, round.rubric.criteria)
        ways.setdefault(repr(scoring), []).append(round)
    return list(ways.values())
