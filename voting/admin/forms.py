from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import LocalDateTimeField
from voting.models import Poll, Verdict
from voting.services.polls import MAX_BATCH, SETTINGS


class PollForm(forms.Form):
    """Only parses. The service validates, as it does for the API."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        times = dict.fromkeys(["opens_at", "closes_at"], LocalDateTimeField)
        self.fields = forms.fields_for_model(Poll, SETTINGS, field_classes=times)
        label = '<span>{}<span class="muted small">{}</span></span>'
        modes = [(m, format_html(label, m.label, text)) for m, text in Poll.CANNOT_STOP.items()]
        self.fields["mode"].widget = forms.RadioSelect(choices=modes)
        self.fields["method"].widget = forms.RadioSelect(choices=Poll.Method.choices)
        for field in self.fields.values():
            # So that a form left open does not undo a colleague's change.
            field.show_hidden_initial = True


class PublishForm(forms.Form):
    share_narrow = forms.BooleanField(required=False)
    reason = forms.CharField(label=_("Why the result changes"), required=False, max_length=1000)


class VerdictForm(forms.Form):
    kind = forms.ChoiceField(choices=Verdict.Kind.choices)
    ballots = forms.CharField()
    reason = forms.CharField(max_length=1000)


class BatchForm(forms.Form):
    size = forms.IntegerField(label=_("How many"), min_value=1, max_value=MAX_BATCH, initial=100)
