"""The meeting's page for judges, and the chair's in the admin."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.admin.scoping import event_button
from events.web.pages import event_page, paginate, refusal_of
from judging.meeting import selectors, services
from judging.meeting.agenda import Agenda
from judging.models import Meeting
from judging.selectors import rounds, runs
from submissions.views.gallery import project_context

ITEMS_PER_PAGE = 50


@never_cache  # Going back must not bring the list up again once it is closed.
@event_page(Permission.JUDGE)
def panel(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    meeting = selectors.own_meeting(access, round_id)
    context = {"meeting": meeting, "round": meeting.round, **_listing(request, access, meeting)}
    return render(request, "meeting/panel.html", context)


@never_cache
@event_page(Permission.JUDGE)
def entry(request: HttpRequest, access: Access, round_id: str, project_id: str) -> HttpResponse:
    project = selectors.discussed_project(access, round_id, project_id)
    context = {"round_id": round_id, **project_context(access, project, private=True)}
    return render(request, "meeting/entry.html", context)


@event_page(Permission.MANAGE)
def chair(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round = rounds.round(access, round_id)
    if meeting := selectors.meeting(access, round_id):
        context = {
            **_listing(request, access, meeting),
            "is_current": meeting.run.is_done and runs.looks_current(meeting.run),
        }
    else:
        context = {
            "obstacle": refusal_of(lambda: services.require_scoring_over(round)),
            "judges": round.panel().count(),
        }
    return admin_page(
        request,
        "meeting/chair.html",
        title=_("Panel meeting"),
        round=round,
        meeting=meeting,
        **context,
    )


@event_button
def open_meeting(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    services.open_meeting(access, round_id=round_id)
    return redirect("admin:meeting", access.event.slug, round_id)


@event_button
def close_meeting(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    services.close_meeting(access, round_id=round_id)
    return redirect("admin:meeting", access.event.slug, round_id)


def _listing(request: HttpRequest, access: Access, meeting: Meeting) -> dict[str, Any]:
    if not meeting.run.is_done:
        return {}
    agenda = Agenda(access, meeting)
    items = agenda.items()
    marked = [item for item in items if item.to_discuss]
    page = paginate(request, marked if "discuss" in request.GET else items, ITEMS_PER_PAGE)
    agenda.unfold(list(page))
    return {"page": page, "listed": len(items), "marked": len(marked)}
