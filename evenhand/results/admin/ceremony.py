"""The closing ceremony: slides for a projector and a script for whoever presents them."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from evenhand.results import checks
from evenhand.results.outcome import PrizeOutcome
from evenhand.results.release import Release, board
from events.access import Access, Permission
from events.web.pages import event_page, paginate
from submissions.models import Project

PRIZES_PER_PAGE = 200


class Presentation(NamedTuple):
    outcome: PrizeOutcome
    winners: list[Project]


@event_page(Permission.MANAGE)
def slides(request: HttpRequest, access: Access) -> HttpResponse:
    release = board(access)
    context = {
        "release": release,
        "blockers": list(checks.blockers(access, release)),
        "presentations": _presentations(release),
    }
    return render(request, "admin/results/ceremony.html", context)


@event_page(Permission.MANAGE)
def script(request: HttpRequest, access: Access) -> HttpResponse:
    release = board(access)
    context = {
        "title": _("Script for the ceremony"),
        "blockers": list(checks.blockers(access, release)),
        "page": paginate(request, _presentations(release), PRIZES_PER_PAGE),
    }
    return render(request, "admin/results/ceremony_script.html", context)


def _presentations(release: Release) -> list[Presentation]:
    """Return the prizes that have winners, from the smallest up."""
    given = [o for o in reversed(release.outcomes) if o.is_decided and o.winners]
    entries = Project.objects.select_related("version", "team").prefetch_related("team__members")
    projects = entries.in_bulk({winner.pk for outcome in given for winner in outcome.winners})
    return [Presentation(o, [projects[w.pk] for w in o.listed_winners]) for o in given]
