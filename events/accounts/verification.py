"""Links that verify an address.

One works only for somebody signed in to its account. Otherwise the owner of an address could,
with one click, verify it for a stranger who had signed up with it.
"""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils.translation import gettext as _

from evenhand.core.errors import Refusal
from events.mail.messages import send_template
from events.models import User

LINK_LIFE = timedelta(days=3)


def can_verify(user: User) -> bool:
    return settings.MAIL_CONFIGURED and not (user.verified_at or user.is_demo)


def verification_url(user: User) -> str:
    return settings.BASE_URL + reverse("verify_address", args=[_signer(user).sign("address")])


def require_own_link(user: User, key: str) -> None:
    try:
        _signer(user).unsign(key, max_age=LINK_LIFE)
    except signing.BadSignature:
        raise Refusal(
            _("This link has expired or is for another account. Your account page has a new one."),
            code="verification_invalid",
        ) from None


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"verification:{user.uid}:{user.email}", sep=".")


def send_verification(user: User) -> bool:
    subject, url = _("Verify your address"), verification_url(user)
    return send_template(user.email, subject, "mail/verification.txt", url=url, days=LINK_LIFE.days)
