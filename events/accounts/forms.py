from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from allauth.account import forms as allauth
from allauth.core import context as allauth_context
from django import forms
from django.http import HttpRequest
from django.urls import Resolver404, resolve
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Hidden
from evenhand.core.forms import form_field
from events.accounts.services import DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS, recover_account
from events.invitations import invited_person
from events.models import ApiToken, Event, Person, User


class ProfileForm(forms.Form):
    name = form_field(
        User,
        "name",
        required=True,
        widget=forms.TextInput({"autocomplete": "name"}),
        help_text=_("Events that you join from now on know you by this name."),
    )


class SignupForm(ProfileForm, allauth.SignupForm):
    field_order = ["name", "email", "password1"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].help_text = _("As it should stand on entries and certificates.")
        if not self.is_bound and (invited := _invited(allauth_context.request)):
            self.initial.update(name=invited.name, email=invited.email)


def _invited(request: HttpRequest | None) -> Person | None:
    """Return the free place whose invitation the sign-up leads back to."""
    with suppress(Resolver404, Hidden):
        if request and (match := resolve(request.GET.get("next", ""))).view_name == "invitation":
            return invited_person(request.user, match.kwargs["token"])
    return None


class ResetForm(allauth.ResetPasswordKeyForm):
    def save(self) -> None:
        recover_account(self.user, password=self.cleaned_data["password1"])


class HolderForm(forms.Form):
    """A form for a change that a borrowed session must not be able to make."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, data: Any, *, user: User, **options: Any) -> None:
        super().__init__(data, **options)
        if not user.has_usable_password():
            self.fields["password"] = forms.CharField(required=False, widget=forms.HiddenInput)


class AddressForm(HolderForm):
    field_order = ["email"]

    email = form_field(User, "email", label=_("New address"))


class TokenForm(forms.Form):
    # Reloading the page that shows the secret sends the form again.
    uid = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput, required=False)
    name = form_field(ApiToken, "name", help_text=_("What will use it?"))
    scope = forms.ChoiceField(label=_("Access"), choices=ApiToken.Scope.choices)
    event = forms.ChoiceField(label=_("Event"), required=False)
    days = forms.IntegerField(
        label=_("Days until it expires"),
        initial=DEFAULT_TOKEN_DAYS,
        min_value=1,
        max_value=MAX_TOKEN_DAYS,
    )

    def __init__(self, data: Any = None, *, events: Iterable[Event]) -> None:
        super().__init__(data)
        field: Any = self.fields["event"]
        field.choices = [("", _("All of mine")), *((event.slug, event.name) for event in events)]
