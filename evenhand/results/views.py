from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from evenhand.results.page import ResultsPage
from evenhand.results.scorecards import own_scorecards
from evenhand.results.selectors import published_results
from events.access import Access, Permission
from events.web.page_cache import cached_for_visitors
from events.web.pages import event_page, paginate
from judging.standings import ROWS_PER_PAGE
from voting.selectors.polls import poll_of
from voting.selectors.tally import published_versions


@event_page(Permission.VIEW)
@cached_for_visitors
def results(request: HttpRequest, access: Access) -> HttpResponse:
    asked = request.GET.get("round"), request.GET.get("version")
    # Asked first, so that a change meanwhile cannot put old winners under a new key.
    context = {"cache_version": access.cache_version, "base_url": settings.BASE_URL}
    page = ResultsPage.opened_at(access, published_results(access), *asked)
    return render(request, "results/results.html", page.context(request) | context)


@event_page(Permission.VIEW)
@cached_for_visitors
def vote_results(request: HttpRequest, access: Access) -> HttpResponse:
    poll, published = poll_of(access), published_results(access)
    if published.tally is None:
        return redirect("ballot", access.event.slug)
    page = ResultsPage(access, published, None, vote_only=True)
    tally = published.tally.as_seen_by(access)
    context = {
        "results": page,
        "awards": page.awards,
        "poll": poll,
        "tally": tally,
        "versions": published_versions(poll),
        "page": paginate(request, tally.standings, ROWS_PER_PAGE),
    }
    return render(request, "results/vote.html", context)


@event_page(Permission.ENTER)
def scorecard(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "results/scorecard.html", {"cards": own_scorecards(access)})
