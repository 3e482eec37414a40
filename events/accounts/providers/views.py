from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from evenhand.core.errors import NotFound


@require_POST
@never_cache
def begin(request: HttpRequest) -> HttpResponse:
    provider_id = request.POST.get("provider", "")
    name = _configured(provider_id)["name"]
    url = get_adapter().begin(request, provider_id, get_next_redirect_url(request))
    # Browsers hold a form's every redirect to the CSP's form-action, and a provider may send
    # people on to hosts that we cannot list. A page that moves on by itself is not held to it.
    response = render(request, "account/leaving.html", {"name": name, "url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@require_safe
@never_cache
def finish(request: HttpRequest, provider_id: str) -> Any:
    _configured(provider_id)
    return get_adapter().finish(request, provider_id)


def _configured(provider_id: str) -> dict[str, str]:
    if provider_id not in settings.SIGN_IN_PROVIDERS:
        raise NotFound
    return settings.SIGN_IN_PROVIDERS[provider_id]
