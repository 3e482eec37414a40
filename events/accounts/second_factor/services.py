"""Sets up, checks and removes a second factor, which allauth's authenticators hold.

allauth's own pages are not used: they leave the new secret readable in the session, and write
outside the audit log.
"""

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, Log, open_log, record_refusal, throttle
from evenhand.core.errors import Conflict, Invalid
from events.access import Viewer, require_account
from events.accounts import actions, selectors
from events.accounts.links import can_verify
from events.accounts.services import end_sessions, own_account, revoke_tokens
from events.models import User

SECRET_PATTERN = "^[A-Z2-7]{32}$"  # 160 bits in base 32.
MAX_CODE_LENGTH = 20
# Tries, by seconds. A new password does not start them again, since a mailbox can set one.
CODE_LIMITS = {5 * 60: 10, 24 * 60 * 60: 100}


def require_can_add(user: User) -> None:
    if user.is_demo:
        raise Conflict(_("Demo accounts are shared, so they have none."), code="demo_account")
    if user.has_second_factor:
        raise Conflict(_("You have a second factor already."), code="second_factor_exists")
    # Or somebody who signed up with another's address could keep its owner out for good.
    if can_verify(user) and not user.is_superuser:
        raise Conflict(_("Verify your address first, on your account page."), code="unverified")


def add_second_factor(viewer: Viewer, *, secret: str, code: str) -> list[str]:
    """Return the recovery codes. Sessions and tokens end, as they began without the factor."""
    with own_account(viewer) as (log, user):
        require_can_add(user)
        if not TOTP.activate(user, secret).validate_code(code):
            raise _wrong_code()
        _switch(log, require_account(viewer), on=True)
        log.record(actions.FACTOR_ADDED)
        return _new_recovery_codes(user)


def replace_recovery_codes(viewer: Viewer, *, code: str) -> list[str]:
    require_code(require_account(viewer), code)
    with own_account(viewer) as (log, user):
        log.record(actions.CODES_REPLACED)
        return _new_recovery_codes(user)


def remove_second_factor(viewer: Viewer, *, code: str) -> None:
    known = require_account(viewer)
    require_code(known, code)
    with own_account(known) as (log, _current):
        _remove(log, known)


def reset_second_factor(*, email: str) -> None:
    """Remove the factor of somebody who has lost it, as the operator."""
    with open_log(SITE_CHAIN, actor=OPERATOR) as log:
        user = selectors.account_at(email)
        _require_factor(user)
        _remove(log, user)


def require_code(user: User, code: str) -> None:
    """Use up a code from the app or a recovery code. Call it outside a transaction, to count."""
    _require_factor(user)
    for seconds, limit in CODE_LIMITS.items():
        throttle(f"second_factor:{seconds}:{user.uid}", limit=limit, seconds=seconds)
    if not any(held.wrap().validate_code(code) for held in Authenticator.objects.filter(user=user)):
        record_refusal(SITE_CHAIN, actor=user.actor, code="wrong_code", request_line="")
        raise _wrong_code()


def recovery_codes_left(user: User) -> int:
    stored = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES)
    return sum(len(RecoveryCodes(codes).get_unused_codes()) for codes in stored)


def _new_recovery_codes(user: User) -> list[str]:
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()
    return list(RecoveryCodes.activate(user).get_unused_codes())


def _remove(log: Log, user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    _switch(log, user, on=False)
    log.record(actions.FACTOR_REMOVED, account=str(user.uid))


def _switch(log: Log, user: User, *, on: bool) -> None:
    user.has_second_factor = on
    user.save(update_fields=["has_second_factor"])
    end_sessions(user)
    revoke_tokens(log, user.tokens.all())


def _require_factor(user: User) -> None:
    if not user.has_second_factor:
        raise Conflict(_("This account has no second factor."), code="no_second_factor")


def _wrong_code() -> Invalid:
    return Invalid({"code": [_("This code is wrong, or has been used. Try the next one.")]})
