from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe
from rest_framework.utils.encoders import JSONEncoder

from evenhand.core.languages import in_english
from evenhand.privacy.erasure import erase_account, require_erasable
from evenhand.privacy.export import AS_DOWNLOAD, export_account
from events.access import require_account
from events.accounts.authentication import signed_in_recently
from events.web.forms import Attempt, posted
from events.web.pages import form_page


class ErasureForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@require_safe
@in_english()
def export(request: HttpRequest) -> HttpResponse:
    readable = {"indent": 2, "ensure_ascii": False}
    return JsonResponse(
        export_account(request.user), JSONEncoder, json_dumps_params=readable, headers=AS_DOWNLOAD
    )


@form_page
@sensitive_post_parameters()
def erase(request: HttpRequest) -> HttpResponse:
    user, recent = require_account(request.user), signed_in_recently(request)
    require_erasable(user)
    attempt = Attempt(request, ErasureForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            erase_account(user, just_signed_in=recent, **attempt.values())
            logout(request)
            messages.success(request, _("Your account has been erased."))
            return redirect("home")
    return attempt.render("account/erase.html", recent=recent)
