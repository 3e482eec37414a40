from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from evenhand.core.errors import Conflict
from events.access import require_account
from events.accounts import selectors, services
from events.accounts.forms import ProfileForm, TokenForm
from events.accounts.verification import can_verify
from events.web.pages import form_page
from events.web.refusals import audit_refusal

ROWS_PER_PAGE = 25


@form_page
def profile(request: HttpRequest) -> HttpResponse:
    user = require_account(request.user)
    form = ProfileForm(request.POST or None, initial={"name": user.name})
    if form.is_valid():
        services.update_profile(user, changes=form.cleaned_data)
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
            _token, secret = services.issue_token(user, **form.cleaned_data)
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
    services.revoke_token(request.user, token_id=token_id)
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")
