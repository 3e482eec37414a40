"""The public pages as they would be after publishing, drawn by their own templates."""

from copy import copy
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from evenhand.results.models import Scorecard
from evenhand.results.page import ResultsPage
from evenhand.results.release import whole_release
from evenhand.results.scorecards import draft_scorecards, present_scorecards
from events.access import Access, Permission
from events.web.pages import event_page


@event_page(Permission.MANAGE)
def as_visitor(request: HttpRequest, access: Access) -> HttpResponse:
    release = whole_release(access)
    if not release.is_current:
        return redirect("admin:awards", access.event.slug)
    visitor = _seeing(access, Permission.VIEW)
    asked = request.GET.get("round"), request.GET.get("version")
    page = ResultsPage.opened_at(visitor, release.as_published(), *asked, is_preview=True)
    context = {"access": visitor, "event": visitor.event, "preview": "visitor"}
    return render(request, "results/results.html", page.context(request) | context)


@event_page(Permission.MANAGE)
def as_team(request: HttpRequest, access: Access) -> HttpResponse:
    """Show the scorecard of the project in the address or, by default, of the top winner."""
    release = whole_release(access)
    if not release.is_current:
        return redirect("admin:awards", access.event.slug)
    projects, results = release.sources.projects, release.as_published()
    examples = [*(w for outcome in release.outcomes for w in outcome.winners), *projects.values()]
    project = projects.get(request.GET.get("project", "")) or next(iter(examples), None)
    own = {other.pk for other in projects.values() if project and other.team == project.team}
    ranked = (version.publication for version in release.versions if version.has_new_scorecards)
    cards = [
        *Scorecard.objects.filter(project__in=own),
        *(card for new in ranked for card in draft_scorecards(new) if card.project_id in own),
    ]
    member = _seeing(access, Permission.VIEW, Permission.ENTER)
    context = {
        "access": member,
        "preview": "team",
        "previewed": project,
        "cards": present_scorecards(member, results, cards),
    }
    return render(request, "results/scorecard.html", context)


def _seeing(access: Access, *permissions: Permission) -> Access:
    """Return a stranger's access to the event as publishing leaves it, with blind judging over."""
    event = copy(access.event)
    event.concluded_at = event.concluded_at or timezone.now()
    return replace(access, event=event, permissions=frozenset(permissions), user=None, person=None)
