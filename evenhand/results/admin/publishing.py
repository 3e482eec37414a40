"""Publishes within the request or, for a large event, by a job that the board waits for."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from evenhand.core.progress import Progress, no_progress
from evenhand.results.services import publishing
from events.access import Access
from events.web.admin.jobs import needs_job, start_job
from judging.models import Review


def publish_or_queue(request: HttpRequest, access: Access, **arguments: Any) -> HttpResponse:
    event = access.event
    if needs_job(event.projects.count() + Review.objects.filter(round__event=event).count()):
        board = reverse("admin:awards", args=[event.slug])
        return start_job(request, access, publish, board, **arguments)
    return after_publishing(request, access, publish(access, no_progress, **arguments))


def publish(access: Access, progress: Progress, **arguments: Any) -> str:
    """Publish the round that the arguments name and return its id, or else the whole event."""
    if "round_id" in arguments:
        return publishing.publish_round(access, **arguments).round.external_id
    publishing.publish(access, **arguments)
    return ""


def after_publishing(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    slug = access.event.slug
    if round_id:
        round = access.event.rounds.get(external_id=round_id)
        messages.success(request, _("%s is published, and its judging is closed.") % round)
        return redirect(reverse("results", args=[slug], query={"round": round_id}))
    tell = reverse("admin:announcements", args=[slug], query={"start": "results"})
    offer = format_html('<a href="{}">{}</a>', tell, _("Tell every team"))
    messages.success(request, format_html("{} {}", _("The results are published."), offer))
    return redirect("results", slug)
