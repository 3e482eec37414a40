from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.progress import Progress
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.admin.jobs import FinishedJob, needs_job, start_job, waits_for_job
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.admin.rounds import reason_field
from judging.models.criteria import KINDS
from judging.modes import require_rubric
from judging.selectors import rounds
from judging.services.rounds import require_unpublished
from judging.services.rubrics import (
    MAX_CRITERIA,
    preview_rubric,
    require_valid_rubric,
    revise_rubric,
)
from submissions.fields import LongTextField


class CriterionForm(forms.Form):
    key = forms.CharField(required=False, max_length=64, strip=False, widget=forms.HiddenInput)
    label = forms.CharField(label=_("Criterion"), max_length=200)
    description = forms.CharField(label=_("What judges look for"), required=False, max_length=1000)
    levels = LongTextField(
        label=_("What each mark means"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2, "placeholder": _("1: Does not run\n5: Ready to use")}),
    )
    weight = forms.FloatField(label=_("Weight"), initial=1.0)
    low = forms.FloatField(label=_("Lowest mark"), initial=1)
    high = forms.FloatField(label=_("Highest mark"), initial=5)
    step = forms.FloatField(label=_("In steps of"), initial=1)
    lower_is_better = forms.BooleanField(label=_("The lowest mark is the best"), required=False)
    kind = forms.ChoiceField(label=_("Judges give"), choices=KINDS.items(), initial="number")
    choices = LongTextField(
        label=_("Choices, one on each line"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
    )
    for_team = forms.BooleanField(
        label=_("Show it to the team although it does not count"), required=False
    )


CriterionFormSet = forms.formset_factory(
    CriterionForm, extra=2, can_delete=True, can_delete_extra=False, max_num=MAX_CRITERIA
)


class RevisionForm(forms.Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    points = forms.BooleanField(
        label=_("Add the marks up as points"),
        help_text=_("A score is then a total, such as 93 of 100. A weight multiplies its mark."),
        required=False,
    )
    reason = reason_field()


@event_page(Permission.MANAGE, post=True)
@waits_for_job
def rubric(
    request: HttpRequest, access: Access, round_id: str, job: FinishedJob | None
) -> HttpResponse:
    round = rounds.round(access, round_id)
    require_rubric(round)
    stored = {
        "criteria": list(map(asdict, round.rubric.items)),
        "points": round.rubric.points,
        "based_on": round.rubric.number,
    }
    initial: dict[str, Any] = job.arguments if job else stored
    rows = CriterionFormSet(posted(request), initial=initial["criteria"])
    form = RevisionForm(posted(request), initial=initial)
    scoring_began = round.reviews.started().exists()
    attempt, effect = Attempt(request, form), job and job.result
    if form.is_bound:
        with attempt:
            require_unpublished(round)
            if not rows.is_valid():
                raise Invalid({})
            kept = [dict(row.cleaned_data) for row in rows]
            criteria = [row for row in kept if row and not row.pop("DELETE", False)]
            points = attempt.values()["points"]
            effect = (
                effect if (criteria, points) == (initial["criteria"], initial["points"]) else None
            )
            is_long = needs_job(round.projects().count() + round.reviews.count())
            if "preview" in request.POST and is_long:
                require_valid_rubric(round, criteria, points)
                typed = {"round_id": round_id, "criteria": criteria, **attempt.values()}
                return start_job(request, access, preview_later, **typed)
            # Without a reason, new weights are refused below, and their effect helps to give one.
            wanted = "preview" in request.POST or not request.POST.get("reason")
            if scoring_began and wanted and not is_long:
                effect = preview_rubric(access, round_id=round_id, criteria=criteria, points=points)
            if "preview" not in request.POST:
                revise_rubric(access, round_id=round_id, criteria=criteria, **attempt.values())
                messages.success(request, _("The rubric is saved."))
                return redirect("admin:round", access.event.slug, round_id)
    return admin_page(
        request,
        "admin/judging/rubric.html",
        attempt.status,
        title=_("Rubric"),
        round=round,
        rows=rows,
        effect=effect,
        form=form,
        scoring_began=scoring_began,
    )


def preview_later(
    access: Access,
    progress: Progress,
    round_id: str,
    criteria: list[dict[str, Any]],
    points: bool,
    **rest: Any,
) -> dict[str, Any]:
    """Preview the criteria. The rest of the form only waits in the job, to be shown again."""
    return preview_rubric(access, progress, round_id=round_id, criteria=criteria, points=points)
