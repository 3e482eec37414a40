"""How a request comes to have a user: a password and a session, or a bearer token."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from audit.models import SITE_CHAIN
from audit.services import VISITOR, open_log, record_refusal
from evenhand.core.errors import Forbidden
from evenhand.core.hashing import sha256
from events import actions
from events.models import ApiToken, User
from events.services.accounts import create_account


class PasswordBackend(AuthenticationBackend):
    def user_can_authenticate(self, user: User) -> bool:
        """Django asks this on every request, so open sessions end too."""
        return user.may_sign_in


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        live = ApiToken.objects.filter(digest=sha256(secret.strip()), expires_at__gt=timezone.now())
        for token in live.select_related("user"):
            if token.user.may_sign_in:
                return token.user, token
        raise AuthenticationFailed(_("This token is unknown or has expired."), "invalid_token")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class AccountAdapter(DefaultAccountAdapter):
    """Audits what django-allauth does."""

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        with open_log(SITE_CHAIN, actor=user.actor) as log:
            return create_account(log, user)

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> None:
        # allauth carries on with a user whom the backend refused, and checks only `is_active`.
        if not user.may_sign_in:
            raise Forbidden(_("This account is switched off."), code="account_inactive")

    def login(self, request: HttpRequest, user: User) -> None:
        with open_log(SITE_CHAIN, actor=user.actor) as log:
            super().login(request, user)
            log.record(actions.SIGNED_IN)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        record_refusal(SITE_CHAIN, actor=VISITOR, code="wrong_password", request_line="")

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        with open_log(SITE_CHAIN, actor=user.actor) as log:
            user.save(update_fields=["password"])
            log.record(actions.ACCOUNT_CHANGED, account=str(user.uid), fields=["password"])
