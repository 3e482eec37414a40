from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from events.web.admin.base import admin_page
from events.web.forms import Attempt
from judging.planner import PlannerForm, plan

WIDTH, HEIGHT = 480, 200


def planner(request: HttpRequest) -> HttpResponse:
    form, answer = PlannerForm(request.GET or None), None
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            answer = plan(attempt.values())
    return admin_page(
        request,
        "admin/judging/planner.html",
        attempt.status,
        title=_("Plan the judging"),
        form=form,
        plan=answer,
        chart=answer and _chart(answer),
    )


def _chart(answer: dict[str, Any]) -> dict[str, Any]:
    """Return the chart's geometry as text, so that no locale respells the numbers."""
    curve = answer["curve"]
    most = max(point["reviews_per_project"] for point in curve)

    def across(reviews: float) -> str:
        return f"{WIDTH * reviews / most:.0f}"

    def line(way: str) -> str:
        return " ".join(
            f"{across(p['reviews_per_project'])},{HEIGHT * (1 - p[way]['top']['value']):.0f}"
            for p in curve
        )

    steps = range(0, int(most) + 1, max(int(most) // 8, 1))
    return {
        "even": line("even"),
        "focused": line("focused"),
        "plan": across(answer["reviews_per_project"]),
        "across": [(across(step), step) for step in steps],
        "up": [(str(HEIGHT * (100 - share) // 100), share) for share in (0, 25, 50, 75, 100)],
    }
