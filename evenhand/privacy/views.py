from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe
from rest_framework.utils.encoders import JSONEncoder

from evenhand.core.errors import Refusal
from evenhand.privacy.erasure import erase_account, require_erasable
from evenhand.privacy.export import AS_DOWNLOAD, export_account
from events.access import require_account
from events.accounts.authentication import signed_in_recently
from events.web.pages import form_page
from events.web.refusals import refuse_form


class ErasureForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@require_safe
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
    form = ErasureForm(request.POST if request.method == "POST" else None)
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            erase_account(user, just_signed_in=recent, **form.cleaned_data)
        except Refusal as refusal:
            status = refuse_form(request, form, refusal)
        else:
            logout(request)
            messages.success(request, _("Your account has been erased."))
            return redirect("home")
    return render(request, "account/erase.html", {"form": form, "recent": recent}, status=status)
