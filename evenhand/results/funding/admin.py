"""The admin's pages for a budget: its terms, and who gets how much."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.forms import form_field
from evenhand.results.funding import services
from evenhand.results.funding.proposal import Application, Certainty, Funding, Verdict
from evenhand.results.models import Decision
from evenhand.results.release import board
from events.access import Access, Permission
from events.models import Prize
from events.web.admin.scoping import event_button
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.models import Budget
from judging.models.budgets import MONEY
from submissions.models import Question

# Beyond so many rows, only those with a decision are listed. Django takes 1,000 fields a form.
MOST_ROWS = 400


class BudgetForm(forms.Form):
    name = form_field(Prize, "name", initial=_("Funding"))
    question = forms.ChoiceField(
        label=_("The question that asks for the amount"),
        help_text=_("Add one under Questions, with a number for its answer."),
    )
    total = form_field(Budget, "total")
    currency = form_field(Budget, "currency")

    def __init__(self, data: Any, *, access: Access, budget: Budget | None) -> None:
        initial = {**vars(budget), "question": budget.question.external_id} if budget else {}
        super().__init__(data, initial=initial)
        numbers = access.event.questions.filter(kind=Question.Kind.NUMBER)
        fields: Any = self.fields
        fields["question"].choices = numbers.values_list("external_id", "name")
        if budget:
            del self.fields["name"]


class FundingForm(forms.Form):
    reason = form_field(Decision, "reason", label=_("Reason, which the results will show"))

    def __init__(self, data: Any, *, funding: Funding, doubt_by_lot: bool) -> None:
        decision, lottery = funding.outcome.decision, funding.lottery
        super().__init__(data, initial={"reason": decision.reason if decision else ""})
        self.requests = [
            request
            for n, request in enumerate(funding.requests)
            if n < MOST_ROWS or request.verdict != Verdict.DECLINE
        ]
        self.waiting = decision.waitlist if decision else []
        is_drawn = bool(lottery and lottery.seed)
        verdicts = [pair for pair in Verdict.choices if not (is_drawn and pair[0] == "lottery")]
        for request in self.requests:
            by_lot = doubt_by_lot and not lottery and request.certainty == Certainty.DOUBT
            id, title = request.project.id, request.project.title
            self.fields[f"verdict-{id}"] = forms.ChoiceField(
                choices=verdicts,
                initial=Verdict.LOTTERY if by_lot else request.verdict,
                required=False,
                widget=forms.Select({"aria-label": _("Decision on %s") % title}),
            )
            self.fields[f"amount-{id}"] = forms.DecimalField(
                initial=request.amount and f"{request.amount.normalize():f}",
                required=False,
                widget=forms.NumberInput({"aria-label": _("Amount for %s") % title}),
                **MONEY,
            )

    def rows(self) -> Iterator[tuple[Application, forms.BoundField, forms.BoundField]]:
        for request in self.requests:
            yield (
                request,
                self[f"verdict-{request.project.id}"],
                self[f"amount-{request.project.id}"],
            )

    def amounts(self, verdict: Verdict) -> dict[str, Any]:
        values, ids = self.cleaned_data, (request.project.id for request in self.requests)
        return {id: values[f"amount-{id}"] for id in ids if values[f"verdict-{id}"] == verdict}

    def waitlist(self) -> list[str]:
        """Return those who are to wait. Whoever did before keeps their place, as from a draw."""
        waiting = self.amounts(Verdict.WAITLIST)
        return [id for id in dict.fromkeys([*self.waiting, *waiting]) if id in waiting]


@event_page(Permission.MANAGE, post=True)
def terms(request: HttpRequest, access: Access, prize_id: str = "") -> HttpResponse:
    budget = Funding.of(board(access), prize_id).budget if prize_id else None
    attempt = Attempt(request, BudgetForm(posted(request), access=access, budget=budget))
    if attempt.form.is_bound:
        with attempt:
            if budget:
                services.set_budget(access, prize_id=prize_id, **attempt.values())
            else:
                prize_id = services.add_budget(access, **attempt.values()).prize.external_id
            return redirect("admin:funding", access.event.slug, prize_id)
    return attempt.render_admin("admin/results/budget.html", title=_("Budget"))


@event_page(Permission.MANAGE, post=True)
def funding(request: HttpRequest, access: Access, prize_id: str) -> HttpResponse:
    found = Funding.of(board(access), prize_id)
    form = FundingForm(posted(request), funding=found, doubt_by_lot="lottery" in request.GET)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            _save(request, access, prize_id, form, attempt.values()["reason"])
            return redirect(request.path)
    return attempt.render_admin(
        "admin/results/funding.html",
        title=str(found.outcome.prize),
        funding=found,
        in_doubt=sum(request.certainty == Certainty.DOUBT for request in found.requests),
    )


@event_button
def lottery(request: HttpRequest, access: Access, prize_id: str) -> HttpResponse:
    if "cancel" in request.POST:
        services.cancel_pool(access, prize_id=prize_id)
    else:
        with confirming(request, _("Draw the lottery?"), button=_("Draw it")):
            services.draw_lottery(access, prize_id=prize_id)
    return redirect("admin:funding", access.event.slug, prize_id)


def _save(
    request: HttpRequest, access: Access, prize_id: str, form: FundingForm, reason: str
) -> None:
    funded, pool = form.amounts(Verdict.FUND), form.amounts(Verdict.LOTTERY)
    if pool and (form.waitlist() or reason):
        message = _("The draw makes the waiting list and the reason. Add to them afterwards.")
        raise Invalid({"": [message]})
    if pool:
        services.fix_pool(access, prize_id=prize_id, funded=funded, pool=pool)
    else:
        services.decide_funding(
            access, prize_id=prize_id, funded=funded, waitlist=form.waitlist(), reason=reason
        )
        messages.success(request, _("Saved. Nobody else sees it until you publish."))
