"""Links that verify or change an address, or set a new password.

A verification link works only for somebody signed in to its account. Otherwise the owner of an
address could verify it for a stranger who had signed up with it. A reset link verifies nothing,
because operators hand such links on.
"""

from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core import signing
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, open_log
from evenhand.core.errors import Conflict, Refusal
from evenhand.core.routes import absolute_url
from events.accounts.actions import RESET_LINK_ISSUED
from events.accounts.selectors import account_at
from events.mail.messages import send_template
from events.mail.models import Priority
from events.models import User

LINK_LIFE = timedelta(days=3)


def can_verify(user: User) -> bool:
    return settings.MAIL_CONFIGURED and not (user.verified_at or user.is_demo)


def verification_url(user: User) -> str:
    return absolute_url("verify_address", _signer(user).sign("address"))


def require_own_link(user: User, key: str) -> None:
    try:
        _signer(user).unsign(key, max_age=LINK_LIFE)
    except signing.BadSignature:
        raise _invalid_link() from None


def address_change_url(user: User, email: str) -> str:
    return absolute_url("confirm_address", _change_signer(user).sign_object(email))


def address_in_link(user: User, key: str) -> str:
    try:
        return str(_change_signer(user).unsign_object(key, max_age=LINK_LIFE))
    except signing.BadSignature:
        raise _invalid_link() from None


def _invalid_link() -> Refusal:
    return Refusal(
        _("This link has expired or is for another account. Your account page has a new one."),
        code="verification_invalid",
    )


def _change_signer(user: User) -> signing.TimestampSigner:
    # Whatever ends the account's sessions, such as a new password, cancels the link too.
    salt = f"address:{user.uid}:{user.get_session_auth_hash()}"
    return signing.TimestampSigner(salt=salt, sep=".")


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"verification:{user.uid}:{user.email}", sep=".")


def send_verification(user: User) -> bool:
    subject, url = _("Verify your address"), verification_url(user)
    return send_template(
        user.email, subject, "mail/verification.txt", Priority.AWAITED, url=url, days=LINK_LIFE.days
    )


def reset_url(key: str) -> str:
    return absolute_url("account_reset_password_from_key", *key.split("-", 1))


def issue_reset_link(*, email: str) -> str:
    with open_log(SITE_CHAIN, actor=OPERATOR) as log:
        user = account_at(email)
        if not user.may_sign_in:
            raise Conflict(_("This account is switched off."), code="account_inactive")
        log.record(RESET_LINK_ISSUED, account=str(user.uid))
        return reset_url(f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}")
