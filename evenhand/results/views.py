from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from evenhand.results import selectors
from evenhand.results.scorecards import own_scorecards
from events.access import Access, Permission
from events.web.page_cache import cached_for_visitors
from events.web.pages import event_page
from judging.models import Round
from judging.standings import standings_context


@event_page(Permission.VIEW)
@cached_for_visitors
def results(request: HttpRequest, access: Access) -> HttpResponse:
    published = list(selectors.publications(access))
    if not published:
        return render(request, "results/results_unpublished.html")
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
    return render(request, "results/results.html", context)


@event_page(Permission.ENTER)
def scorecard(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "results/scorecard.html", {"cards": own_scorecards(access)})
