"""A pairwise round's list of comparisons, and the spans of time that it leaves out."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from events.access import Access, Permission
from events.models import Role
from events.web.admin.base import admin_page
from events.web.admin.scoping import ScopedAdmin, access_of, event_button
from events.web.pages import event_page
from judging.models import ExcludedSpan, Round
from judging.pairwise import selectors, spans
from judging.pairwise.counting import ComparisonStatus
from judging.selectors import rounds

ROWS_PER_PAGE = 50


@event_page(Permission.MANAGE)
def comparisons(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round = rounds.round(access, round_id)
    rows = selectors.comparisons(access, round).reverse()
    if judge_id := request.GET.get("judge"):
        rows = rows.filter(judge__external_id=judge_id)
    shown = rows.values(
        *("judge__name", "judge__external_id", "winner_version__title", "loser_version__title"),
        *("made_at", "on_paper", "imported", "standing"),
    )
    page = Paginator(shown, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return admin_page(
        request,
        "admin/judging/comparisons.html",
        title=_("Comparisons"),
        round=round,
        page=page,
        rows=[row | {"standing": ComparisonStatus(row["standing"])} for row in page],
    )


class BurstForm(forms.Form):
    judge_id = forms.SlugField()
    starts_at = forms.DateTimeField()
    ends_at = forms.DateTimeField()


@event_button
def exclude_burst(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    form = BurstForm(request.POST)
    if not form.is_valid():
        raise Invalid({name: list(map(str, errors)) for name, errors in form.errors.items()})
    reason = str(_("Implausibly fast voting"))
    spans.exclude_span(access, round_id=round_id, reason=reason, **form.cleaned_data)
    messages.success(request, _("They no longer count. You can undo this under Excluded times."))
    return redirect("admin:round", access.event.slug, round_id)


@admin.register(ExcludedSpan)
class ExcludedSpanAdmin(ScopedAdmin[ExcludedSpan]):
    allowed_writes = ("add", "delete")
    deletion_warning = _("The comparisons that it left out count again in the next ranking.")
    fields = ["round", "judge", "starts_at", "ends_at", "reason"]
    list_display = ["starts_at", "ends_at", "judge", "round", "reason"]
    list_select_related = ["judge", "round"]
    empty_message = _(
        "To rank without the comparisons made between two times, by one judge or by all, add a "
        "span. Deleting it brings them back."
    )

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        event = access_of(request).event
        return {
            "round": event.rounds.filter(mode=Round.Mode.PAIRWISE),
            "judge": event.people.filter(role=Role.JUDGE).order_by("name"),
        }

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"round": self.related_choices(request)["round"].last()}

    def create(self, request: HttpRequest, values: dict[str, Any]) -> ExcludedSpan:
        return spans.exclude_span(
            access_of(request), round_id=values.pop("round"), judge_id=values.pop("judge"), **values
        )

    def delete_model(self, request: HttpRequest, obj: ExcludedSpan) -> None:
        spans.restore_span(
            access_of(request), round_id=obj.round.external_id, span_id=obj.external_id
        )
