from django import forms
from django.utils.translation import gettext_lazy as _

from voting.models.comments import MAX_LENGTH


class ChoiceForm(forms.Form):
    """Each button's value names a project and its new number of votes: `prj_41 2`."""

    set = forms.RegexField(r"^[\w-]{1,64} [0-9]{1,3}\Z")


class AddressForm(forms.Form):
    email = forms.EmailField(
        label=_("Email address"),
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The code on your slip"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )
    attempt = forms.CharField(min_length=16, max_length=200, widget=forms.HiddenInput)


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Your comment"), max_length=MAX_LENGTH, widget=forms.Textarea({"rows": 4})
    )


class ReportForm(forms.Form):
    reason = forms.CharField(label=_("What is wrong with it?"), max_length=300, required=False)
