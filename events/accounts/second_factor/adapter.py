from base64 import urlsafe_b64encode
from urllib.parse import urlsplit

from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from events.models import User


class SecondFactorAdapter(DefaultMFAAdapter):
    """An allauth adapter that encrypts the secrets under a key derived from the site's."""

    def is_mfa_enabled(self, user: User, types: object = None) -> bool:
        return user.is_authenticated and user.has_second_factor

    def get_totp_issuer(self) -> str:
        return f"Evenhand {urlsplit(settings.BASE_URL).hostname}"

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise Conflict(
                _("The site's key has changed. Ask its operator to reset your second factor."),
                code="second_factor_unreadable",
            ) from None


def _cipher() -> Fernet:
    key = salted_hmac("events.accounts.second_factor", "", algorithm="sha256")
    return Fernet(urlsafe_b64encode(key.digest()))
