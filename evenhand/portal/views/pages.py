from functools import cache
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from evenhand.portal import selectors
from evenhand.portal.scorecards import own_scorecards
from events.access import Access, May
from events.models import Role
from events.page_cache import cached_for_visitors
from events.pages import event_page
from events.selectors import listed_events, tracks
from events.services.catalogue import PRIZES
from judging.models import Round
from judging.selectors import rounds
from judging.standings import standings_context
from submissions.selectors.teams import own_team
from submissions.views.teams import team_context

EVENTS_PER_PAGE = 24


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    page = Paginator(selectors.with_stage(listed_events(request.user)), EVENTS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    roles = (
        request.user.places.values_list("event", "role") if request.user.is_authenticated else []
    )
    labels = {event: Role(role).label for event, role in roles}
    cards = [(event, labels.get(event.pk)) for event in page]
    return render(request, "portal/home.html", {"page": page, "cards": cards})


@event_page(May.VIEW)
def event(request: HttpRequest, access: Access) -> HttpResponse:
    context: dict[str, Any] = {
        # The template calls these only if it has not kept its text.
        "tracks": cache(lambda: tracks(access)),
        "prizes": cache(lambda: PRIZES.rows(access)),
        "published": lambda: selectors.publications(access).exists(),
        "rounds": rounds.listed(access),
        "base_url": settings.BASE_URL,
        "seconds_left": int((access.event.submissions_close - timezone.now()).total_seconds()),
    }
    if access.enters:
        context |= team_context(access, own_team(access))
    return render(request, "portal/event.html", context)


@event_page(May.VIEW)
@cached_for_visitors
def results(request: HttpRequest, access: Access) -> HttpResponse:
    published = list(selectors.publications(access))
    if not published:
        return render(request, "portal/results_unpublished.html")
    shown = selectors.pick(published, request.GET.get("round"), request.GET.get("version"))
    context = {
        "publication": shown,
        "versions": [version for version in published if version.round_id == shown.round_id],
        "rounds": list(dict.fromkeys(version.round for version in published)),
        "round": shown.round,
        "awards": selectors.awards_with(access, shown),
        "departed": selectors.departed_since(access, shown),
        "amendments": list(shown.round.amendments.all()),
        **standings_context(request, access, shown.run),
    }
    context["method"] = dict(Round.Method.choices).get(context["inputs"]["method"])
    return render(request, "portal/results.html", context)


@event_page(May.ENTER)
def scorecard(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "portal/scorecard.html", {"cards": own_scorecards(access)})
