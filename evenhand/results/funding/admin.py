"""The admin's pages for a budget: its terms, and who gets how much."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.forms import form_field
from evenhand.core.text import name_some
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
from submissions.models import Project, Question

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
        decision, lottery = funding.outcome.last_decision, funding.lottery
        super().__init__(data, initial={"reason": decision.reason if decision else ""})
        self.requests = [
            request
            for n, request in enumerate(funding.requests)
            if n < MOST_ROWS or request.verdict != Verdict.DECLINE
        ]
        self.budget = funding.budget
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

    def rows(self) -> Iterator[tuple[Application, str, forms.BoundField, forms.BoundField]]:
        """Yield each request with its applicants' names and its two fields."""
        listed = Project.objects.filter(pk__in=[request.project.pk for request in self.requests])
        names: dict[int, list[str]] = defaultdict(list)
        for key, name in listed.values_list("pk", "team__members__name").order_by("team__members"):
            names[key] += [name] * bool(name)
        for request in self.requests:
            id, applicants = request.project.id, name_some(names[request.project.pk], limit=3)
            yield request, applicants, self[f"verdict-{id}"], self[f"amount-{id}"]

    @cached_property
    def spent(self) -> Decimal:
        """The sum of what the fields hold, which after a refusal is what was typed."""
        typed = self.cleaned_data if self.is_bound else {f.name: f.initial for f in self}
        total = Decimal()
        for request in self.requests:
            if typed.get(f"verdict-{request.project.id}") == Verdict.FUND:
                amount = typed.get(f"amount-{request.project.id}")
                total += (request.requested or 0) if amount is None else Decimal(amount)
        return total

    @property
    def left(self) -> Decimal:
        return Decimal(self.budget.total) - self.spent

    @property
    def over(self) -> Decimal:
        return max(-self.left, Decimal())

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
            if Funding.of(board(access), prize_id).outcome.round.runs.exists():
                return redirect("admin:funding", access.event.slug, prize_id)
            messages.success(request, _("Saved. Once the entries are ranked, decide under Awards."))
            query = {"event": access.event.slug}
            return redirect(reverse("admin:events_prize_changelist", query=query))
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
        with confirming(request, _("Cancel the pool?"), button=_("Cancel the pool")):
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
        question = _("Replace the saved decision with a lottery?")
        with confirming(request, question, button=_("Fix the pool")):
            services.fix_pool(access, prize_id=prize_id, funded=funded, pool=pool)
    else:
        services.decide_funding(
            access, prize_id=prize_id, funded=funded, waitlist=form.waitlist(), reason=reason
        )
        messages.success(request, _("Saved. Nobody else sees it until you publish."))
