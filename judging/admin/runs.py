"""The organizer's buttons for assigning and ranking, and the pages of a ranking run."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext

from events.access import Access, May
from events.admin.base import admin_page
from events.admin.scoping import event_button
from events.memo import until_next_write
from events.pages import event_page
from judging import report
from judging.selectors import rounds, runs
from judging.services.assignments import assign_reviews
from judging.services.runs import rank_round
from judging.standings import standings_context


@event_button
def assign(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    added = assign_reviews(access, round_id=round_id)
    messages.success(
        request, ngettext("%d review assigned.", "%d reviews assigned.", added) % added
    )
    if short := rounds.progress(access, rounds.round(access, round_id)).short:
        warning = ngettext(
            "%d project is still short, because its track has too few judges.",
            "%d projects are still short, because their tracks have too few judges.",
            short,
        )
        messages.warning(request, warning % short)
    return redirect("admin:overview", access.event.slug)


@event_button
def rank(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    run = rank_round(access, round_id=round_id)
    return redirect("admin:run", access.event.slug, round_id, run.number)


@event_page(May.MANAGE)
def run(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.run(access, round_id, number)
    context: dict[str, Any] = {"title": str(found), "run": found, "round": found.round}
    if not found.is_done:
        return admin_page(request, "admin/judging/run_pending.html", **context)
    progress = rounds.progress(access, found.round)
    return admin_page(
        request,
        "admin/judging/run.html",
        current=until_next_write(access.event, f"run-{found.pk}", lambda: runs.is_current(found)),
        unsubmitted=progress.assigned - progress.submitted,
        **standings_context(request, access, found),
        **context,
    )


@event_page(May.MANAGE)
def diagnostics(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.finished_run(access, round_id, number)
    return admin_page(
        request,
        "admin/judging/run_diagnostics.html",
        title=str(found),
        run=found,
        round=found.round,
        diagnostics=report.diagnostics(
            runs.outcome(found).report, runs.organizer_names(access, found)
        ),
    )


@event_page(May.MANAGE)
def methods(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.finished_run(access, round_id, number)
    compared = runs.methods_compared(access, found)
    return admin_page(
        request,
        "admin/judging/run_methods.html",
        title=str(found),
        run=found,
        round=found.round,
        comparison=report.method_comparison(compared, runs.public_names(access, found)),
    )
