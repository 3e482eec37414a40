"""The planner's question and answer, for the admin, the API and the command alike."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from judging.engine.allocation import plan_event


class PlannerForm(forms.Form):
    projects = forms.IntegerField(label=_("Projects"), min_value=2, max_value=10_000, initial=100)
    judges = forms.IntegerField(label=_("Judges"), min_value=1, max_value=2_000, initial=30)
    minutes = forms.FloatField(
        label=_("Minutes per judge"), min_value=1, max_value=10_000, initial=60
    )
    minutes_per_review = forms.FloatField(
        label=_("Minutes for one review"), min_value=0.5, max_value=600, initial=6
    )
    places = forms.IntegerField(label=_("Prize places"), min_value=1, max_value=100, initial=3)


def plan(question: Any) -> dict[str, Any]:
    form = PlannerForm(question)
    if not form.is_valid():
        raise Invalid({name: list(map(str, errors)) for name, errors in form.errors.items()})
    try:
        return asdict(plan_event(**form.cleaned_data))
    except ValueError as error:
        raise Invalid({NON_FIELD_ERRORS: [f"{str(error).capitalize()}."]}) from None
