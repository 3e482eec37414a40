from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from events.admin.scoping import ScopedAdmin, access_of
from events.models import Role
from judging.models import Round
from judging.services.rounds import update_round


def reason_field() -> forms.CharField:
    return forms.CharField(
        label=_("Reason for the change"),
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("Needed once scoring has begun. The results page shows it."),
    )


class RoundForm(forms.ModelForm[Round]):
    reason = reason_field()


@admin.register(Round)
class RoundAdmin(ScopedAdmin[Round]):
    abilities = ("change",)
    form = RoundForm
    fieldsets = [
        (None, {"fields": ["name", "opens_at", "closes_at", "reviews_per_project"]}),
        (_("Ranking"), {"fields": ["places", "method", "duplicates", "reason"]}),
        (_("Panel"), {"fields": ["spans_tracks", "all_judges", "judges"], "classes": ["collapse"]}),
    ]
    list_display = ["name", "opens_at", "closes_at", "method", "published_at"]

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        return {"judges": access_of(request).event.people.filter(role=Role.JUDGE).order_by("name")}

    def update(self, request: HttpRequest, row: Round, changes: dict[str, Any]) -> None:
        reason = changes.pop("reason", "")
        update_round(access_of(request), round_id=row.external_id, changes=changes, reason=reason)

    def response_post_save_change(self, request: HttpRequest, obj: Round) -> HttpResponseRedirect:
        return redirect("admin:overview", obj.event.slug)
