from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evenhand.results.awards import Proposal, proposals
from evenhand.results.services.awards import settle_tie, unsettle_tie
from evenhand.results.services.tie_breaks import hold_tie_break, settle_by_tie_break
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.selectors import runs


class TieForm(forms.Form):
    prize = forms.SlugField()
    reason = forms.CharField(required=False, max_length=1000)


@event_page(Permission.MANAGE, post=True)
def awards(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    run, form = runs.finished_run(access, round_id, number), TieForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            tie = {"round_id": round_id, "number": number, "prize_id": values["prize"]}
            if "undo" in request.POST:
                unsettle_tie(access, **tie)
            elif "hold_tie_break" in request.POST:
                return redirect(
                    "admin:round", access.event.slug, hold_tie_break(access, **tie).external_id
                )
            elif "by_tie_break" in request.POST:
                settle_by_tie_break(access, **tie)
            else:
                chosen = request.POST.getlist("everyone" if "share" in request.POST else "chosen")
                settle_tie(access, **tie, chosen=chosen, reason=values["reason"])
            return redirect(request.path)
    return admin_page(
        request,
        "admin/results/awards.html",
        attempt.status,
        title=str(run),
        run=run,
        round=run.round,
        form=form,
        current=runs.looks_current(run),
        proposals=[(proposal, _as_typed(request, proposal)) for proposal in proposals(access, run)],
    )


def _as_typed(request: HttpRequest, proposal: Proposal) -> dict[str, Any]:
    """A tie's form: as it was just refused, else as last decided, else by score."""
    if request.POST.get("prize") == proposal.prize.external_id:
        return {"chosen": request.POST.getlist("chosen"), "reason": request.POST.get("reason", "")}
    if earlier := proposal.earlier:
        return {"chosen": earlier.winners, "reason": earlier.reason, "is_earlier": True}
    return {"chosen": [winner.id for winner in proposal.winners]}
