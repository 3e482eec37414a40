import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, Log, open_log
from evenhand.core.errors import Conflict, Forbidden
from evenhand.core.hashing import sha256
from evenhand.core.models import save_changes, validate
from events import actions, selectors
from events.access import Viewer, require_account, require_admin
from events.models import ApiToken, User

TOKEN_PREFIX = "evh_"


def create_account(log: Log, user: User) -> User:
    validate(user)
    user.save()
    log.record(actions.ACCOUNT_CREATED, account=str(user.uid))
    if user.is_superuser:
        log.record(actions.ADMIN_MADE, account=str(user.uid))
    return user


def create_admin(*, email: str, password: str | None) -> User:
    admin = User(email=email, password=make_password(password), is_superuser=True)
    with open_log(SITE_CHAIN, actor=OPERATOR) as log:
        return create_account(log, admin)


def update_account(viewer: Viewer, *, account_id: int, changes: Mapping[str, Any]) -> User:
    admin = require_admin(viewer)
    with open_log(SITE_CHAIN, actor=admin.actor) as log:
        account = selectors.accounts(admin).filter(pk=account_id).first()
        if account is None:
            raise Forbidden
        changed = save_changes(account, changes)
        if account == admin and not (account.is_active and account.is_superuser):
            raise Conflict(_("Ask another admin, so that the site is never left without one."))
        uid = str(account.uid)
        if "is_superuser" in changed:
            changed.remove("is_superuser")
            made = account.is_superuser
            log.record(actions.ADMIN_MADE if made else actions.ADMIN_UNMADE, account=uid)
        if changed:
            log.record(actions.ACCOUNT_CHANGED, account=uid, fields=changed)
    return account


def issue_token(viewer: Viewer, *, name: str, scope: str, days: int) -> tuple[ApiToken, str]:
    """Return the token and its secret, which is not stored and cannot be shown again."""
    user = require_account(viewer)
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=days)
    token = ApiToken(
        user=user, name=name, scope=scope, digest=sha256(secret), expires_at=expires_at
    )
    with open_log(SITE_CHAIN, actor=user.actor) as log:
        validate(token)
        token.save()
        log.record(actions.TOKEN_ISSUED, account=str(user.uid), token=str(token.uid), scope=scope)
    return token, secret
