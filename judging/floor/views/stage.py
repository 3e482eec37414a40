"""The organizer's page for a final on stage."""

from collections import Counter

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.forms import form_field
from events.access import Access, Permission
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.floor.models import Stage
from judging.floor.plan import plan_of
from judging.floor.services.stage import set_stage
from judging.selectors import rounds


class StageForm(forms.Form):
    minutes = form_field(Stage, "minutes", required=False)
    call = forms.SlugField(required=False)
    earlier = forms.SlugField(required=False)


@event_page(Permission.MANAGE, post=True)
def stage(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round, attempt = rounds.round(access, round_id), Attempt(request, StageForm(posted(request)))
    plan = plan_of(round)
    order = [stand.project for stand in plan.stands]
    if attempt.form.is_bound:
        with attempt:
            values = attempt.values()
            if is_moved := values["earlier"] in order:
                slot = order.index(values["earlier"])
                order.insert(max(slot - 1, 0), order.pop(slot))
            set_stage(
                access,
                round_id=round_id,
                order=order if is_moved else None,
                current=values["call"] or None,
                minutes=values["minutes"],
            )
            return redirect(request.path)
    slot = plan.by_id.get(plan.stage.current, -1) if plan.stage else -1
    scored = Counter(round.reviews.submitted().values_list("project", flat=True))
    return attempt.render_admin(
        "floor/stage.html",
        title=_("Stage"),
        round=round,
        stage=plan.stage,
        lineup=[(stand, scored[stand.pk]) for stand in plan.stands] if plan.stage else [],
        presenting=plan.stands[slot] if slot >= 0 else None,
        following=next(iter(plan.stands[slot + 1 :]), None),
        seconds_left=int((plan.stage.ends_at - timezone.now()).total_seconds())
        if plan.stage
        else 0,
    )
