"""The buttons that publish one round by itself, and that reopen it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenhand.results.admin.confirmation import confirm_publishing
from evenhand.results.admin.publishing import publish_or_queue
from evenhand.results.release import round_release
from evenhand.results.services import publishing
from events.access import Access
from events.web.admin.scoping import event_button
from judging.selectors import runs


@event_button
def publish(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    run = runs.finished_run(access, round_id, number)
    if not run.round.published_at:
        runs.require_current(run)
        question = _("Publish only %s?") % run.round
        confirm_publishing(request, access, question, round_release(access, run))
    return publish_or_queue(request, access, round_id=round_id, number=number)


@event_button
def reopen(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    reason, scoring = request.POST.get("reason", ""), "scoring" in request.POST
    publishing.reopen(access, round_id=round_id, reason=reason, scoring=scoring)
    messages.success(
        request, _("The round is reopened. Publish again under Awards when it is right.")
    )
    return redirect("admin:round", access.event.slug, round_id)
