"""Signing in through a provider. It is imported on first use.

A provider vouches for an address, as a mailed code does. No link to it is stored, so none can
outlive a change of address.
"""

import logging
from typing import Any, NoReturn

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.login import record_authentication
from allauth.account.utils import perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.github.provider import GitHubProvider
from allauth.socialaccount.providers.google.provider import GoogleProvider
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from requests import RequestException

from evenhand.core.errors import Forbidden, Refusal
from evenhand.core.models import max_length_of
from events.accounts.addresses import account_vouched_for
from events.models import User

PROVIDERS = {"oidc": OpenIDConnectProvider, "github": GitHubProvider, "google": GoogleProvider}
logger = logging.getLogger(__name__)


class ProviderAdapter(DefaultSocialAccountAdapter):
    def begin(self, request: HttpRequest, provider_id: str, next_url: str | None) -> str:
        """Return the provider's page, with what ties its answer to this session."""
        provider = self.get_provider(request, provider_id)
        try:
            return str(provider.redirect(request, "login", next_url).url)
        except RequestException as error:
            self.on_authentication_error(request, provider, exception=error)

    def finish(self, request: HttpRequest, provider_id: str) -> Any:
        provider = self.get_provider(request, provider_id)
        try:
            return OAuth2CallbackView.adapter_view(provider.get_oauth2_adapter(request))(request)
        except RequestException as error:  # allauth fetches the provider's settings unguarded.
            self.on_authentication_error(request, provider, exception=error)

    def get_provider(self, request: HttpRequest, provider: str, client_id: None = None) -> Any:
        given, kind = settings.SIGN_IN_PROVIDERS[provider], PROVIDERS[provider]
        app = SocialApp(
            provider=kind.id,
            provider_id=provider,
            name=given["name"],
            client_id=given["client_id"],
            secret=given["client_secret"],
            settings={
                "server_url": given.get("url"),
                "oauth_pkce_enabled": True,
                "token_auth_method": "client_secret_basic",  # OpenID's default, but not allauth's.
            },
        )
        return kind(request, app)

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> None:
        parts = filter(None, [data.get("first_name"), data.get("last_name")])
        name = data.get("name") or " ".join(parts) or data.get("username") or ""
        sociallogin.user.name = name[: max_length_of(User, "name")]

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        """Sign in by the verified address, through the same stages as any other sign-in."""
        # allauth has put the primary address first.
        verified = [address.email for address in sociallogin.email_addresses if address.verified]
        if not verified:
            message = _("%s has not verified your address. Verify it there, or use a password.")
            raise Forbidden(message % sociallogin.provider.name, code="unverified")
        user = account_vouched_for(verified[0], name=sociallogin.user.name)
        if request.user.is_authenticated:
            get_adapter().logout(request)
        record_authentication(request, user, "socialaccount")
        next_url = sociallogin.get_redirect_url(request)
        raise ImmediateHttpResponse(perform_login(request, user, redirect_url=next_url))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: object = None,
    ) -> NoReturn:
        if request.GET.get("error") == "access_denied":  # They declined.
            raise ImmediateHttpResponse(redirect("account_login"))
        if exception:
            logger.warning("Signing in with %s failed: %s", provider.name, exception)
        message = _("Signing in with %s did not work. Try again, or sign in another way.")
        raise Refusal(message % provider.name, code="provider_failed")
