"""Admin pages for assigning reviews and for judges' conflicts."""

from collections import Counter
from itertools import product
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from evenhand.core.progress import Progress, no_progress
from evenhand.core.snapshot import snapshot
from events.access import Access, Permission
from events.models import Event, Role
from events.web.admin.base import admin_page
from events.web.admin.jobs import FinishedJob, needs_job, start_job, waits_for_job
from events.web.admin.scoping import event_button
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.models import Round
from judging.modes import require_rubric
from judging.selectors import conflicts, rounds
from judging.services import assignments
from judging.services.conflicts import forget_conflict, settle_conflict
from judging.workload import Workload
from submissions.content import NO_CHOICE
from submissions.models import Project

ROWS_SHOWN = 100
CAUSES = {
    "no-judges": _("Its track has no judges."),
    "too-few-judges": _("Its track has too few judges."),
    "conflicts": _("The other judges of its track have conflicts, or have had it before."),
    "capacity": _("The judges of its track are at their capacity."),
}


class Picker(forms.MultipleChoiceField):
    widget = forms.SelectMultiple({"size": 8})

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text=_("Hold Ctrl, ⌘ or Shift to choose several."), **options)

    def offer_projects(self, projects: QuerySet[Project]) -> None:
        rows = projects.order_by("version__title").values_list("external_id", "version__title")
        self.choices = [(key, f"{title} ({key})") for key, title in rows]


class ByHandForm(forms.Form):
    judges = Picker(label=_("Each of these judges"))
    projects = Picker(label=_("gets each of these projects"))

    def __init__(self, data: Any, *, round: Round, **options: Any) -> None:
        super().__init__(data, **options)
        fields: Any = self.fields
        panel = round.panel().order_by("name")
        fields["judges"].choices = [(judge.external_id, str(judge)) for judge in panel]
        fields["projects"].offer_projects(round.projects())


class ConflictForm(forms.Form):
    judge = forms.ChoiceField(label=_("Judge"))
    team = forms.ChoiceField(label=_("Team"))
    reason = forms.CharField(label=_("Reason"), max_length=1000, required=False)

    def __init__(self, data: Any, *, event: Event) -> None:
        super().__init__(data)
        fields: Any = self.fields
        judges = event.people.filter(role=Role.JUDGE).order_by("name")
        fields["judge"].choices = [NO_CHOICE, *((j.external_id, str(j)) for j in judges)]
        teams = event.teams.annotate(title=Min("projects__version__title")).order_by("name")
        fields["team"].choices = [NO_CHOICE] + [
            (key, name if title in (None, name) else f"{name} ({title})")
            for key, name, title in teams.values_list("external_id", "name", "title")
        ]


@event_page(Permission.MANAGE, post=True)
@waits_for_job
def preview(
    request: HttpRequest, access: Access, round_id: str, job: FinishedJob | None
) -> HttpResponse:
    round = rounds.round(access, round_id)
    if job and isinstance(job.result, int):
        return _assigned(request, access, round_id, job.result)
    if not job and request.method != "POST" and _is_long(round):
        require_rubric(round)
        return start_job(request, access, summarize_plan, round_id=round_id)
    form = ByHandForm(
        posted(request), round=round, initial={"projects": request.GET.getlist("project")}
    )
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            pairs = list(product(values["judges"], values["projects"]))
            added = assignments.assign_by_hand(access, round_id=round_id, pairs=pairs)
            return _assigned(request, access, round_id, added)
    return admin_page(
        request,
        "admin/judging/assign.html",
        attempt.status,
        title=_("Assign reviews: %s") % round,
        round=round,
        form=form,
        **(job.result if job else summarize_plan(access, no_progress, round_id)),
    )


def summarize_plan(access: Access, progress: Progress, round_id: str) -> dict[str, Any]:
    """Return what the page says of the plan."""
    with snapshot():
        workload = Workload(rounds.round(access, round_id))
        projects = len(workload.rules.tracks)
    progress(1, 3)
    plan = assignments.preview_assignments(access, workload)
    short = dict(list(plan.short.items())[:ROWS_SHOWN])
    shown = access.event.projects.filter(external_id__in=short)
    titles = dict(shown.values_list("external_id", "version__title"))
    return {
        "reviews": len(plan.pairs),
        "groups": plan.groups,
        "projects": projects,
        "covered": projects - len(plan.short),
        "uncovered": len(plan.short),
        "loads": sorted(Counter(plan.loads.values()).items()),
        "short": [(p, titles[p], gap.missing, str(CAUSES[gap.cause])) for p, gap in short.items()],
        "conflicts": len(workload.conflicts),
    }


@event_button
def assign(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    if _is_long(rounds.round(access, round_id)):
        page = reverse("admin:assignments", args=[access.event.slug, round_id])
        return start_job(request, access, assign_and_count, page, round_id=round_id)
    return _assigned(request, access, round_id, assign_and_count(access, no_progress, round_id))


def assign_and_count(access: Access, progress: Progress, round_id: str) -> int:
    return len(assignments.assign_reviews(access, round_id=round_id, progress=progress).pairs)


def _assigned(request: HttpRequest, access: Access, round_id: str, count: int) -> HttpResponse:
    messages.success(request, _("Reviews assigned: %d.") % count)
    return redirect("admin:round", access.event.slug, round_id)


def _is_long(round: Round) -> bool:
    return needs_job(round.projects().count() * (1 + round.baseline))


@event_page(Permission.MANAGE, post=True)
def conflict_list(request: HttpRequest, access: Access) -> HttpResponse:
    form = ConflictForm(posted(request), event=access.event)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            settle_conflict(
                access,
                judge_id=values["judge"],
                team_id=values["team"],
                reason=values["reason"],
                cleared="cleared" in request.POST,
            )
            return redirect(request.path)
    return admin_page(
        request,
        "admin/judging/conflicts.html",
        attempt.status,
        title=_("Conflicts of interest"),
        form=form,
        detected=conflicts.detected_conflicts(access)[:ROWS_SHOWN],
        page=Paginator(conflicts.conflicts(access), ROWS_SHOWN).get_page(request.GET.get("page")),
    )


@event_button
def forget(request: HttpRequest, access: Access, conflict_id: str) -> HttpResponse:
    forget_conflict(access, conflict_id=conflict_id)
    return redirect("admin:conflicts", access.event.slug)
