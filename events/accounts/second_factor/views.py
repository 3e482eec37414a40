from allauth.account.stages import LoginStageController
from allauth.mfa.adapter import get_adapter
from allauth.mfa.totp.internal.auth import generate_totp_secret
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from evenhand.core.qr import qr_svg
from events.access import require_account
from events.accounts.authentication import keep_session, require_holder
from events.accounts.forms import HolderForm
from events.accounts.second_factor import services
from events.models import User
from events.web.forms import Attempt, posted
from events.web.pages import form_page, refusal_of


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=services.MAX_CODE_LENGTH,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )


class SetupForm(HolderForm, CodeForm):
    secret = forms.RegexField(services.SECRET_PATTERN, strip=True, widget=forms.HiddenInput)


@form_page
@never_cache
@sensitive_post_parameters()
def second_factor(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    return _manage(request, user) if user.has_second_factor else _set_up(request, user)


@form_page
@never_cache
def authenticate(request: HttpRequest) -> HttpResponse:
    """Ask for the code, in allauth's last stage of every sign-in."""
    stage = LoginStageController.enter(request, "mfa_authenticate")
    if stage is None:
        return redirect("account_login")
    attempt = Attempt(request, CodeForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            services.require_code(stage.login.user, **attempt.values())
            signed_in: HttpResponse = stage.exit()
            return signed_in
    return attempt.render("mfa/authenticate.html")


def _set_up(request: HttpRequest, user: User) -> HttpResponse:
    secret = generate_totp_secret()
    attempt = Attempt(request, SetupForm(posted(request), user=user, initial={"secret": secret}))
    if attempt.form.is_bound:
        with attempt:
            given = attempt.values()
            require_holder(request, given["password"])
            codes = services.add_second_factor(user, secret=given["secret"], code=given["code"])
            keep_session(request)
            return render(request, "mfa/recovery_codes.html", {"codes": codes})
        secret = attempt.form.cleaned_data.get("secret", secret)
    url = get_adapter().build_totp_url(user, secret)
    obstacle = refusal_of(lambda: services.require_can_add(user))
    return attempt.render("mfa/set_up.html", secret=secret, qr=qr_svg(url), obstacle=obstacle)


def _manage(request: HttpRequest, user: User) -> HttpResponse:
    # Reloading the page of recovery codes sends the set-up again, which names no action.
    action = request.POST.get("action")
    attempt = Attempt(request, CodeForm(request.POST if action else None))
    if action:
        with attempt:
            if action != "remove":
                codes = services.replace_recovery_codes(user, **attempt.values())
                return render(request, "mfa/recovery_codes.html", {"codes": codes})
            services.remove_second_factor(user, **attempt.values())
            keep_session(request)
            messages.success(request, _("Your second factor is off."))
            return redirect("second_factor")
    return attempt.render("mfa/manage.html", codes_left=services.recovery_codes_left(user))
