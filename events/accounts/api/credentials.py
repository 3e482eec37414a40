"""Signing up and in, passwords and addresses. These share the pages' forms and limits."""

from typing import Any

from allauth.account.forms import ResetPasswordForm, UserTokenForm
from allauth.core import ratelimit
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.forms import BaseForm
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Conflict, Invalid, Refusal, TooOften
from evenhand.core.models import max_length_of
from events.access import require_account
from events.accounts.addresses import (
    change_address,
    claim_waiting_places,
    request_address_change,
    verify_by_link,
)
from events.accounts.api.profile import issued_token_response
from events.accounts.authentication import (
    check_password,
    keep_session,
    offer_verification,
    require_holder,
)
from events.accounts.forms import SignupForm
from events.accounts.links import can_verify
from events.accounts.second_factor.services import MAX_CODE_LENGTH, require_code
from events.accounts.serializers import IssuedTokenSerializer
from events.accounts.services import change_password, issue_token, recover_account
from events.models import ApiToken, User
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import Caller, allow

returns_token = extend_schema(responses={201: IssuedTokenSerializer})
returns_nothing = extend_schema(responses={204: None})


def password_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=1000, trim_whitespace=False, **options)


class AddressSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=max_length_of(User, "email"))


class SignInSerializer(AddressSerializer):
    password = password_field()
    code = serializers.CharField(
        max_length=MAX_CODE_LENGTH,
        default="",
        help_text="From the authenticator app, or a recovery code, if the account has them.",
    )


class SignUpSerializer(AddressSerializer):
    password = password_field()
    name = serializers.CharField(max_length=max_length_of(User, "name"))


class AddressChangeSerializer(AddressSerializer):
    password = password_field(default="")


class NewPasswordSerializer(serializers.Serializer[Any]):
    password = password_field(validators=[validate_password])


class PasswordChangeSerializer(NewPasswordSerializer):
    current = password_field(
        default="", help_text="An account that has none must have just signed in with a code."
    )


class SignUp(Endpoint):
    serializer_class = SignUpSerializer

    @returns_token
    @repeatable
    @allow(Caller.ANYONE)
    def post(self, request: Request) -> Response:
        """Create an account, and get a token for a day. If the answer is lost, sign in."""
        _throttle(request, "signup")
        body = self.body()
        form = SignupForm({**body, "password1": body["password"]})
        _require_valid(form)
        return _token_for(form.save(request._request))


class SignIn(Endpoint):
    serializer_class = SignInSerializer

    @returns_token
    @repeatable
    @allow(Caller.ANYONE)
    def post(self, request: Request) -> Response:
        """Get a token for a day. To sign out, revoke it."""
        body = self.body()
        user = check_password(request._request, email=body["email"], password=body["password"])
        if user is None or not user.may_sign_in:
            raise Refusal(_("The address or the password is wrong."), code="wrong_password")
        if user.has_second_factor:
            if not body["code"]:
                message = _("This account has a second factor. Send its `code` too.")
                raise Refusal(message, code="code_needed")
            require_code(user, body["code"])
        claim_waiting_places(user)
        return _token_for(user)


class Password(Endpoint):
    serializer_class = PasswordChangeSerializer

    @returns_nothing
    @repeatable
    @allow(Caller.ACCOUNT)
    def put(self, request: Request) -> Response:
        """Change your password. Other sessions end, and tokens stay."""
        body = self.body()
        require_holder(request._request, body["current"], field="current")
        change_password(require_account(request.user), password=body["password"])
        keep_session(request._request)
        return Response(status=204)


class PasswordResets(Endpoint):
    serializer_class = AddressSerializer

    @returns_nothing
    @allow(Caller.ANYONE)
    def post(self, request: Request) -> Response:
        """Mail a link that sets a new password. It does not say whether the account exists."""
        _require_mail()
        form = ResetPasswordForm(self.body())
        _require_valid(form)
        _throttle(request, "reset_password", key=form.cleaned_data["email"].lower())
        form.save(request._request)
        return Response(status=204)


class PasswordReset(Endpoint):
    serializer_class = NewPasswordSerializer

    @returns_nothing
    @allow(Caller.ANYONE)
    def put(self, request: Request, key: str) -> Response:
        """Set a new password, and end all sessions and tokens. `key` is the link's last part."""
        link = UserTokenForm(dict(zip(("uidb36", "key"), key.split("-", 1), strict=False)))
        if "-" not in key or not link.is_valid():
            raise Refusal(_("This link has been used or has expired."), code="reset_invalid")
        recover_account(link.reset_user, password=self.body()["password"])
        return Response(status=204)


class AddressLink(Endpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """Mail a link that verifies your address, unless it is verified."""
        _require_mail()
        user = require_account(request.user)
        if can_verify(user) and not offer_verification(request._request, user):
            raise TooOften
        return Response(status=204)


class AddressProof(Endpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Caller.ACCOUNT)
    def put(self, request: Request, key: str) -> Response:
        """Verify your address, and claim the places that wait for it. `key` ends the link."""
        verify_by_link(request.user, key=key)
        return Response(status=204)


class AddressChange(Endpoint):
    serializer_class = AddressChangeSerializer

    @returns_nothing
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """Mail a new address the link that moves your account to it."""
        _require_mail()
        body = self.body()
        require_holder(request._request, body["password"])
        request_address_change(request.user, email=body["email"])
        return Response(status=204)


class AddressConfirmation(Endpoint):
    @extend_schema(request=None, responses={204: None})
    @allow(Caller.ACCOUNT)
    def put(self, request: Request, key: str) -> Response:
        """Move to the new address. Other sessions end, and tokens stay. `key` ends the link."""
        change_address(request.user, key=key)
        keep_session(request._request)
        return Response(status=204)


def _token_for(user: User) -> Response:
    return issued_token_response(
        *issue_token(user, name=_("Sign-in"), scope=ApiToken.Scope.WRITE, days=1)
    )


def _throttle(request: Request, action: str, key: str | None = None) -> None:
    if not ratelimit.consume(request._request, action=action, key=key):
        raise TooOften


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise Invalid(
            {name.removesuffix("1"): list(map(str, form.errors[name])) for name in form.errors}
        )


def _require_mail() -> None:
    if not settings.MAIL_CONFIGURED:
        raise Conflict(_("This site sends no mail. Ask its operator."), code="no_mail")
