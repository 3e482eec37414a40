from functools import wraps
from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from evenhand.core.errors import Conflict, Forbidden, TooOften
from events.access import require_account
from events.accounts import selectors, services
from events.accounts.addresses import change_address, request_address_change, verify_by_link
from events.accounts.authentication import (
    announce_places,
    keep_session,
    offer_verification,
    require_holder,
)
from events.accounts.forms import AddressForm, ProfileForm, TokenForm
from events.accounts.links import address_in_link, can_verify, require_own_link
from events.web.confirmation import confirm
from events.web.forms import Attempt, posted
from events.web.pages import View, form_page, paginate
from events.web.refusals import audit_refusal

ROWS_PER_PAGE = 25


@form_page
def profile(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    attempt = Attempt(request, ProfileForm(posted(request), initial={"name": user.name}))
    if attempt.form.is_bound:
        with attempt:
            services.update_profile(user, changes=attempt.values())
            messages.success(request, _("Your name is saved."))
            return redirect("profile")
    page = paginate(request, selectors.own_places(user), ROWS_PER_PAGE)
    return attempt.render("account/profile.html", page=page, can_verify=can_verify(user))


@form_page
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = require_account(request.user), None
    events = selectors.own_events(user)
    form = TokenForm(request.POST or None, events=events)
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            # Shown in this response: a redirect would have to store the secret on its way.
            _token, secret = services.issue_token(user, **form.cleaned_data)
        except Conflict as repeated:
            audit_refusal(request, repeated)
            messages.warning(request, str(repeated))
            status = repeated.status
        # Either way, this form's id is used up.
        form = TokenForm(events=events)
    page = paginate(request, selectors.own_tokens(user), ROWS_PER_PAGE)
    context = {"form": form, "page": page, "secret": secret}
    return render(request, "account/tokens.html", context, status=status)


@require_POST
def revoke_token(request: HttpRequest, token_id: str) -> HttpResponse:
    with transaction.atomic():
        name = services.revoke_token(request.user, token_id=token_id)
        stopped = _("Programs that use “%s”, or a token made with it, stop working.") % name
        confirm(request, _("Revoke this token?"), stopped, button=_("Revoke"))
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")


def needs_mail(view: View) -> View:
    """Replace the view with a page of advice when there is no mail server."""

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


@form_page
def verify_address(request: HttpRequest, key: str) -> HttpResponse:
    user = require_account(request.user)
    require_own_link(user, key)
    if request.method == "POST":
        announce_places(request, verify_by_link(user, key=key))
    if not user.verified_at:
        return render(request, "account/verify.html")
    messages.success(request, _("Your address is verified."))
    return redirect("profile")


@form_page
@sensitive_post_parameters()
def address(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    attempt = Attempt(request, AddressForm(posted(request), user=user))
    if attempt.form.is_bound and settings.MAIL_CONFIGURED:
        with attempt:
            email = attempt.values()["email"]
            require_holder(request, attempt.values()["password"])
            request_address_change(user, email=email)
            messages.info(request, _("Open the link that is on its way to %s.") % email)
            return redirect("profile")
    return attempt.render("account/address.html", can_mail=settings.MAIL_CONFIGURED)


@form_page
def confirm_address(request: HttpRequest, key: str) -> HttpResponse:
    user = require_account(request.user)
    if request.method != "POST":
        return render(
            request, "account/confirm_address.html", {"email": address_in_link(user, key)}
        )
    announce_places(request, change_address(user, key=key))
    keep_session(request)
    messages.success(request, _("You now sign in as %s.") % user.email)
    return redirect("profile")
