"""Links that set a new password, once. Operators hand them on, so they verify no address."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, open_log
from evenhand.core.errors import Conflict, NotFound
from events.accounts.actions import RESET_LINK_ISSUED
from events.models import User


def reset_url(key: str) -> str:
    """allauth would build this from the Host header, which the sender of the request chooses."""
    return settings.BASE_URL + reverse("account_reset_password_from_key", args=key.split("-", 1))


def issue_reset_link(*, email: str) -> str:
    with open_log(SITE_CHAIN, actor=OPERATOR) as log:
        user = User.objects.filter(email=email.strip().lower()).first()
        if user is None:
            raise NotFound(_("No account has the address %s.") % email)
        if not user.may_sign_in:
            raise Conflict(_("This account is switched off."), code="account_inactive")
        log.record(RESET_LINK_ISSUED, account=str(user.uid))
        return reset_url(f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}")
