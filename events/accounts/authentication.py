"""Authentication by password and session, or by bearer token."""

from collections.abc import Iterable
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.account.authentication import get_authentication_records
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from audit.models import SITE_CHAIN
from audit.services import VISITOR, count_hit, hits_so_far, open_log, record_refusal
from evenhand.core.errors import Forbidden, Invalid, TooOften
from evenhand.core.hashing import sha256
from evenhand.core.prepared import first, prepared
from events.access import require_account
from events.accounts import actions
from events.accounts.addresses import claim_waiting_places, verify_by_code
from events.accounts.links import can_verify, reset_url, send_verification
from events.accounts.services import change_password
from events.models import ApiToken, Person, User

SIGNED_IN_AT = "signed_in_at"
RECENT_SECONDS = 5 * 60
# How often one password may fail, on any accounts. A limit by IP address would stop a venue.
PASSWORD_FAILURES, FAILURE_SECONDS = 20, 15 * 60


class PasswordBackend(AuthenticationBackend):
    def user_can_authenticate(self, user: User) -> bool:
        """Return whether the user may sign in. Open sessions are checked too."""
        return user.may_sign_in

    def get_user(self, user_id: int) -> User | None:
        return first([user for user in _users(user_id) if self.user_can_authenticate(user)])


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        for token in _tokens(sha256(secret.strip())):
            if token.user.may_sign_in and not token.has_expired:
                return token.user, token
        raise AuthenticationFailed(_("This token is unknown or has expired."), "invalid_token")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


@prepared
def _users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)


@prepared
def _tokens(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest).select_related("user", "event")


class AccountAdapter(DefaultAccountAdapter):
    """An allauth adapter that writes through the services, which audit it."""

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        user.name = form.cleaned_data["name"]
        with open_log(SITE_CHAIN, actor=user.actor) as log:
            User.objects.create_account(log, user)
        offer_verification(request, user)
        return user

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> None:
        # allauth carries on with a user whom the backend refused, and checks only `is_active`.
        if not user.may_sign_in:
            raise Forbidden(_("This account is switched off."), code="account_inactive")

    def login(self, request: HttpRequest, user: User) -> None:
        proofs = get_authentication_records(request, user)
        if proofs and proofs[-1]["method"] in ("code", "socialaccount") and verify_by_code(user):
            messages.warning(
                request,
                _(
                    "Your address is now verified. Anybody could have signed up with it, so the "
                    "old password and API tokens no longer work. You can set a new password on "
                    "your account page."
                ),
            )
        with open_log(SITE_CHAIN, actor=user.actor) as log:
            super().login(request, user)
            log.record(actions.SIGNED_IN)
        request.session[SIGNED_IN_AT] = timezone.now().timestamp()
        announce_places(request, claim_waiting_places(user))

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        failures = hits_so_far(_password_key(credentials["password"]), seconds=FAILURE_SECONDS)
        if failures >= PASSWORD_FAILURES:
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(request, **credentials)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        count_hit(_password_key(credentials["password"]), seconds=FAILURE_SECONDS)
        record_refusal(SITE_CHAIN, actor=VISITOR, code="wrong_password", request_line="")

    def set_password(self, user: User, password: str) -> None:
        change_password(user, password=password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("profile")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return reset_url(key)


def _password_key(password: str) -> str:
    """Return one of 65,536 counters: too few for a stolen database to tell what was typed."""
    return f"password:{salted_hmac(__name__, password, algorithm='sha256').hexdigest()[:4]}"


def signed_in_recently(request: HttpRequest) -> bool:
    """Return whether this session began lately. Another device's sign-in does not count."""
    began: float = request.session.get(SIGNED_IN_AT, 0)
    return timezone.now().timestamp() - began < RECENT_SECONDS


def check_password(request: HttpRequest, *, email: str, password: str) -> User | None:
    """Return the account that the password opens, within the sign-in page's limits."""
    try:
        user: User | None = get_adapter().authenticate(request, email=email, password=password)
    except ValidationError:
        raise TooOften from None
    return user


def require_holder(request: HttpRequest, password: str, *, field: str = "password") -> None:
    """Require the account's password or, if it has none, a session that has just begun."""
    user = require_account(request.user)
    if user.has_usable_password():
        if check_password(request, email=user.email, password=password) != user:
            raise Invalid({field: [_("This is not your password.")]})
    elif _by_token(request) or not signed_in_recently(request):
        message = _("To show that it is you, sign in again and come back within five minutes.")
        raise Invalid({field: [message]})


def keep_session(request: HttpRequest) -> None:
    """Keep this session, if there is one, after a change that ends the account's others."""
    if not _by_token(request):
        update_session_auth_hash(request, require_account(request.user))


def _by_token(request: HttpRequest) -> bool:
    return isinstance(getattr(request, "auth", None), ApiToken)


def offer_verification(request: HttpRequest, user: User) -> bool:
    """Mail the link, unless none can be sent or this address has just had several."""
    if not can_verify(user) or not ratelimit.consume(
        request, action="confirm_email", key=user.email
    ):
        return False
    send_verification(user)
    messages.info(request, _("A link to verify your address is on its way to %s.") % user.email)
    return True


def announce_places(request: HttpRequest, places: Iterable[Person]) -> None:
    for place in places:
        messages.success(request, _("Welcome to %s.") % place.event)
