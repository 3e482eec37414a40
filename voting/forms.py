from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import LocalDateTimeField, form_field
from events.models import User
from voting.models import CommentReport, Poll, Verdict
from voting.models.comments import MAX_LENGTH
from voting.services.admission import MAX_ATTEMPT, MAX_TYPED_CODE, MIN_ATTEMPT
from voting.services.polls import MAX_BATCH, SETTINGS


class ChoiceForm(forms.Form):
    """A ballot's button, whose value is a project and its new number of votes: `prj_41 2`."""

    set = forms.RegexField(r"^[\w-]{1,64} [0-9]{1,3}\Z")


class AddressForm(forms.Form):
    email = form_field(User, "email", widget=forms.EmailInput({"autocomplete": "email"}))


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The code on your slip"),
        max_length=MAX_TYPED_CODE,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )
    attempt = forms.CharField(
        min_length=MIN_ATTEMPT, max_length=MAX_ATTEMPT, widget=forms.HiddenInput
    )


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Your comment"), max_length=MAX_LENGTH, widget=forms.Textarea({"rows": 4})
    )


class ReportForm(forms.Form):
    reason = form_field(CommentReport, "reason", label=_("What is wrong with it?"))


class PollForm(forms.Form):
    """The vote's settings. The form only parses them, and the service validates."""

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


class VerdictForm(forms.Form):
    kind = forms.ChoiceField(choices=Verdict.Kind.choices)
    ballots = forms.CharField()
    reason = form_field(Verdict, "reason")


class BatchForm(forms.Form):
    size = forms.IntegerField(label=_("How many"), min_value=1, max_value=MAX_BATCH, initial=100)
