from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from events.access import Access, Permission
from events.services.levels import add_levels
from events.web.forms import Attempt, posted
from events.web.pages import event_page

OFFERED = [_("Gold"), _("Silver"), _("Bronze"), "", ""]


class LevelsForm(forms.Form):
    by = forms.ChoiceField(
        label=_("Each level goes to"),
        choices=[
            ("places", _("So many projects")),
            ("min_score", _("Every project with at least this score")),
        ],
        initial="places",
        widget=forms.RadioSelect,
    )
    in_each_track = forms.BooleanField(label=_("Give them in each track"), required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for n, name in enumerate(OFFERED, 1):
            self.fields[f"name{n}"] = forms.CharField(
                label=_("Level %d") % n, initial=name, required=False, max_length=100
            )
            self.fields[f"number{n}"] = forms.FloatField(
                label=_("How many, or the score"), initial=1 if name else None, required=False
            )

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name{n}"], self[f"number{n}"]) for n in range(1, len(OFFERED) + 1)]

    def levels(self) -> list[dict[str, Any]]:
        values, levels = self.cleaned_data, []
        for name, number in ((a.name, b.name) for a, b in self.rows() if values[a.name]):
            if values[number] is None or (values["by"] == "places" and values[number] % 1):
                raise Invalid({number: [_("Give a whole number of projects, or a score.")]})
            levels.append({"name": values[name], values["by"]: values[number]})
        return levels


@event_page(Permission.MANAGE, post=True)
def levels(request: HttpRequest, access: Access) -> HttpResponse:
    attempt = Attempt(request, form := LevelsForm(posted(request)))
    if form.is_bound:
        with attempt:
            in_each_track = attempt.values()["in_each_track"]
            added = add_levels(access, levels=form.levels(), in_each_track=in_each_track)
            messages.success(request, _("Prizes added: %d.") % len(added))
            query = {"event": access.event.slug}
            return redirect(reverse("admin:events_prize_changelist", query=query))
    return attempt.render_admin("admin/events/levels.html", title=_("Add levels"))
