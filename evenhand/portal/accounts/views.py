from django.contrib import messages
from django.contrib.auth import logout
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from rest_framework.utils.encoders import JSONEncoder

from evenhand.core.errors import Conflict, Refusal
from evenhand.portal.accounts import selectors
from evenhand.portal.accounts.erasure import erase_account, require_erasable
from evenhand.portal.accounts.export import AS_DOWNLOAD, export_account
from evenhand.portal.accounts.forms import ErasureForm, ProfileForm, TokenForm
from events.access import require_account
from events.authentication import signed_in_recently
from events.refusals import audit_refusal, refuse_form
from events.services import accounts
from events.verification import can_verify

ROWS_PER_PAGE = 25

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
def profile(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    form = ProfileForm(request.POST or None, initial={"name": user.name})
    if form.is_valid():
        accounts.update_profile(user, changes=form.cleaned_data)
        messages.success(request, _("Your name is saved."))
        return redirect("profile")
    page = Paginator(selectors.own_places(user), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "can_verify": can_verify(user)}
    return render(request, "account/profile.html", context, status=400 if form.errors else 200)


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
            _token, secret = accounts.issue_token(user, **form.cleaned_data)
        except Conflict as repeated:
            audit_refusal(request, repeated)
            messages.warning(request, str(repeated))
            status = repeated.status
        # Either way, this form's id is used up.
        form = TokenForm(events=events)
    page = Paginator(selectors.own_tokens(user), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "secret": secret}
    return render(request, "account/tokens.html", context, status=status)


@require_POST
def revoke_token(request: HttpRequest, token_id: str) -> HttpResponse:
    accounts.revoke_token(request.user, token_id=token_id)
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")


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
