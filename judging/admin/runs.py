"""The organizer's button for ranking, and the pages of a ranking run."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.admin.scoping import event_button
from events.web.pages import event_page
from judging import report
from judging.engine.pairwise import is_of_comparisons
from judging.selectors import dashboard, runs
from judging.services.runs import rank_round
from judging.standings import standings_context


@event_button
def rank(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    run = rank_round(access, round_id=round_id)
    return redirect("admin:run", access.event.slug, round_id, run.number)


@event_page(Permission.MANAGE)
def run(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.run(access, round_id, number)
    context: dict[str, Any] = {"title": str(found), "run": found, "round": found.round}
    if not found.is_done:
        return admin_page(request, "admin/judging/run_pending.html", **context)
    progress = dashboard.progress(access, found.round)
    return admin_page(
        request,
        "admin/judging/run.html",
        current=runs.looks_current(found),
        budgets=found.round.decided_prizes().filter(budget__isnull=False),
        ranks_any=runs.ranks_any(found),
        has_later_round=access.event.rounds.filter(published_at=None, tie_break_for=None)
        .exclude(pk=found.round_id)
        .exists()
        and not found.round.tie_break_for_id,
        unsubmitted=progress.assigned - progress.submitted,
        **standings_context(
            request,
            access,
            found,
            runs.documents(found).report["tracks"],
            partial(runs.standings, access, found),
        ),
        **context,
    )


@event_page(Permission.MANAGE)
def diagnostics(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.finished_run(access, round_id, number)
    result, names = runs.documents(found).report, runs.organizer_names(access, found)
    return admin_page(
        request,
        "admin/judging/run_diagnostics.html",
        title=str(found),
        run=found,
        round=found.round,
        pairwise=is_of_comparisons(result),
        diagnostics=report.evidence(result, names),
    )


@event_page(Permission.MANAGE)
def methods(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    found = runs.finished_run(access, round_id, number)
    compared = runs.methods_compared(access, found)
    return admin_page(
        request,
        "admin/judging/run_methods.html",
        title=str(found),
        run=found,
        round=found.round,
        comparison=compared
        and report.method_comparison(compared, runs.public_names(access, found)),
    )
