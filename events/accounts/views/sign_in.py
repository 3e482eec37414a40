"""The pages that need a mail server: sign-in codes, password resets and verification."""

from functools import wraps
from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from evenhand.core.errors import Forbidden, TooOften
from events.access import require_account
from events.accounts.addresses import verify_by_link
from events.accounts.authentication import announce_places, offer_verification
from events.accounts.verification import can_verify, require_own_link
from events.web.pages import View
from events.web.refusals import audit_refusal


def needs_mail(view: View) -> View:
    """With no mail server, say what to do instead of promising a message."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        if settings.MAIL_CONFIGURED:
            return view(request)
        return render(request, "account/no_mail.html")

    return guarded


class ConfirmCode(allauth.ConfirmLoginCodeView):
    def form_invalid(self, form: Any) -> Any:
        audit_refusal(self.request, Forbidden(code="wrong_code"))
        return super().form_invalid(form)


@require_POST
def request_verification(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    if can_verify(user) and not offer_verification(request, user):
        raise TooOften
    return redirect("profile")


@require_http_methods(["GET", "HEAD", "POST"])
def verify_address(request: HttpRequest, key: str) -> HttpResponse:
    user = require_account(request.user)
    require_own_link(user, key)
    if request.method == "POST":
        announce_places(request, verify_by_link(user, key=key))
    if not user.verified_at:
        return render(request, "account/verify.html")
    messages.success(request, _("Your address is verified."))
    return redirect("profile")
