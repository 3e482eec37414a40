from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from events.models import Prize, Role
from events.web.admin.scoping import ScopedAdmin, access_of
from judging.models import RankingRun, Round
from judging.models.rounds import FIRST_ROUND, judged_prizes
from judging.modes import mode_of
from judging.selectors import rounds, runs
from judging.services.rounds import add_round, remove_round, update_round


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
    shortlisted = forms.MultipleChoiceField(
        label=_("Finalists"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "long-list"}),
    )

    class Meta:
        help_texts = {"method": _("Keep the first, unless your rules ask for one of the others.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            chosen = self.instance.shortlist.values_list("external_id", flat=True)
            self.initial["shortlisted"] = list(chosen)


@admin.register(Round)
class RoundAdmin(ScopedAdmin[Round]):
    allowed_writes = ("add", "change", "delete")
    form = RoundForm
    radio_fields = {"mode": admin.VERTICAL, "goal": admin.VERTICAL, "method": admin.VERTICAL}
    list_display = ["name", "opens_at", "closes_at", "mode", "published_at"]

    def get_fieldsets(self, request: HttpRequest, obj: Round | None = None) -> Any:
        def folded(title: StrOrPromise, *fields: str) -> Any:
            return title, {"fields": fields, "classes": ["collapse"]}

        # A pairwise round has no use for what belongs to a rubric.
        scored, further = not obj or mode_of(obj).has_reviews, not (obj and obj.is_first)
        is_final = "run" in request.GET or bool(obj and obj.scope == Round.Scope.SHORTLIST)
        shown, other = ["prizes", "shortlisted"], ["scope", "tracks"]
        if not is_final:
            shown, other = ["scope", "prizes"], ["tracks", "shortlisted"]
        focus = ["focus_budget", "focus_by_itself"] * scored
        ranking = [*["method"] * scored, "duplicates", *["places", "reason"] * bool(obj)]
        return [
            (None, {"fields": ["name", *shown * further, "mode", *["goal"] * scored, "closes_at"]}),
            *[folded(_("Other projects"), *other)] * further,
            folded(_("Judges"), "all_judges", "judges", "spans_tracks"),
            folded(_("Start and effort"), "opens_at", "reviews_per_project", *focus),
            folded(_("Ranking"), *ranking),
            *[folded(_("Practice"), "practice_entry")] * scored,
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Round | None = None) -> list[str]:
        return ["mode"] if obj and obj.has_begun() else []

    def get_form(
        self, request: HttpRequest, obj: Round | None = None, *args: Any, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, *args, **kwargs)
        form.base_fields["shortlisted"] = picker = deepcopy(form.base_fields["shortlisted"])
        if not (obj and obj.is_first):
            picker.choices = _candidates(request)
        if obj and not mode_of(obj).has_reviews:
            baseline = form.base_fields.get("reviews_per_project", forms.Field())
            baseline.label = _("Judges per project")
            baseline.help_text = _("After that, judges go wherever a prize is in doubt.")
        return form

    def has_delete_permission(self, request: HttpRequest, obj: Round | None = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.is_first)

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        event = access_of(request).event
        return {
            "judges": event.people.filter(role=Role.JUDGE).order_by("name"),
            "tracks": event.tracks.all(),
            "prizes": judged_prizes(event),
        }

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Propose a final from a ranking, or else a sponsor's round."""
        access, number = access_of(request), request.GET.get("run", "")
        if not number.isdecimal():
            return {"scope": Round.Scope.PRIZES, "spans_tracks": True, "all_judges": False}
        run = runs.finished_run(access, request.GET.get("round", FIRST_ROUND), int(number))
        return {
            "name": _("Final"),
            "scope": Round.Scope.SHORTLIST,
            "shortlisted": runs.contenders(run),
            "prizes": list(run.round.decided_prizes().filter(kind=Prize.Kind.OVERALL)),
            "spans_tracks": True,
        }

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Round:
        del values["reason"]
        values["shortlist"] = values.pop("shortlisted")
        return add_round(access_of(request), values=values)

    def update(self, request: HttpRequest, row: Round, changes: dict[str, Any]) -> None:
        reason = changes.pop("reason", "")
        if "shortlisted" in changes:
            changes["shortlist"] = changes.pop("shortlisted")
        update_round(access_of(request), round_id=row.external_id, changes=changes, reason=reason)

    def delete_model(self, request: HttpRequest, obj: Round) -> None:
        remove_round(access_of(request), round_id=obj.external_id)

    def response_post_save_change(self, request: HttpRequest, obj: Round) -> HttpResponseRedirect:
        return redirect("admin:round", obj.event.slug, obj.external_id)

    response_post_save_add = response_post_save_change


def _candidates(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the projects to choose finalists from, best first if the round before is ranked."""
    access = access_of(request)
    entries = access.event.projects.submitted().order_by("version__title")
    titles = dict(entries.values_list("external_id", "version__title"))
    before = rounds.round(access, request.GET.get("round", FIRST_ROUND))
    run = runs.runs(access, before).filter(state=RankingRun.State.DONE).first()
    ranked = {
        row["id"]: f"{row['rank']}. {titles[row['id']]}"
        for row in (runs.standings(access, run).rows[: runs.MOST_FINALISTS] if run else [])
        if row["rank"] and row["id"] in titles
    }
    return [*ranked.items(), *((id, title) for id, title in titles.items() if id not in ranked)]
