import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import Log, open_log
from evenhand.core.errors import Conflict, Forbidden, Invalid
from evenhand.core.hashing import sha256
from evenhand.core.models import save_changes, validate
from events.access import Permission, Viewer, authorize, require_account, require_admin
from events.accounts import actions, selectors
from events.actions import PERSON_CHANGED
from events.models import ApiToken, Role, User
from events.services.people import follow_rename

TOKEN_PREFIX = "evh_"
DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS = 30, 365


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


@contextmanager
def own_account(viewer: Viewer) -> Iterator[tuple[Log, User]]:
    """Open an audited transaction on the viewer's account, and yield it as it is now.

    A request that was under way when the account's sessions were ended is refused, so that whoever
    has just been shut out cannot leave a password or a token behind.
    """
    known = require_account(viewer)
    with open_log(SITE_CHAIN, actor=known.actor) as log:
        user = User.objects.filter(pk=known.pk).first()
        if user is None or user.get_session_auth_hash() != known.get_session_auth_hash():
            raise Forbidden
        yield log, user


def update_profile(viewer: Viewer, *, changes: Mapping[str, Any]) -> User:
    details = {"name": changes["name"]} if "name" in changes else {}
    with own_account(viewer) as (log, user):
        if changed := save_changes(user, details):
            log.record(actions.ACCOUNT_CHANGED, account=str(user.uid), fields=changed)
        if details.get("name"):
            _rename_participant(user)
    return user


def _rename_participant(user: User) -> None:
    """Put the name on the user's entries. What a judge is called is for the organizers to say."""
    places = user.places.filter(role=Role.PARTICIPANT, event__archived_at=None)
    for place in places.exclude(name=user.name).select_related("event").order_by("event"):
        with open_log(place.event.chain, actor=f"person:{place.external_id}") as log:
            old_name = place.name
            save_changes(place, {"name": user.name})
            log.record(PERSON_CHANGED, person=place.external_id, fields=["name"])
            follow_rename(log, place, old_name)


def change_password(user: User, *, password: str | None, end_tokens: bool = False) -> None:
    """Set the password, or remove it with None. Django then ends the older sessions."""
    hashed = make_password(password)  # It is slow, so it comes before the lock.
    with own_account(user) as (log, _current):
        user.password = hashed
        user.save(update_fields=["password"])
        log.record(actions.ACCOUNT_CHANGED, account=str(user.uid), fields=["password"])
        if end_tokens:
            revoke_tokens(log, user.tokens.all())


def recover_account(user: User, *, password: str | None) -> None:
    """Replace the password, and revoke all of the account's sessions and tokens."""
    change_password(user, password=password, end_tokens=True)


def end_sessions(user: User) -> None:
    """End the account's sessions, and its half-made sign-ins. Hold the site's lock."""
    user.session_number += 1
    user.save(update_fields=["session_number"])


def issue_token(
    viewer: Viewer,
    *,
    name: str,
    scope: str,
    days: int,
    event: str | None = None,
    parent: ApiToken | None = None,
    uid: UUID | None = None,
) -> tuple[ApiToken, str]:
    """Return the token and its secret, which is not stored and cannot be shown again.

    `event` is the slug of the event to confine it to, and `parent` the token that is asking.
    A caller who chooses the `uid` can repeat the request without getting a second token.
    """
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    with own_account(viewer) as (log, user):
        if parent and not _full_tokens(user).filter(pk=parent.pk).exists():
            raise Forbidden
        if not 1 <= days <= MAX_TOKEN_DAYS:
            raise Invalid({"days": [_("A token lasts from 1 to %d days.") % MAX_TOKEN_DAYS]})
        if uid and ApiToken.objects.filter(uid=uid).exists():
            raise Conflict(_("This token has been created already."), code="token_exists")
        expires_at = timezone.now() + timedelta(days=days)
        token = ApiToken(
            uid=uid or uuid4(),
            user=user,
            name=name,
            scope=scope,
            event=authorize(user, event, Permission.VIEW).event if event else None,
            parent=parent,
            digest=sha256(secret),
            expires_at=min(expires_at, parent.expires_at) if parent else expires_at,
        )
        validate(token)
        token.save()
        log.record(actions.TOKEN_ISSUED, account=str(user.uid), token=str(token.uid), scope=scope)
    return token, secret


def revoke_token(viewer: Viewer, *, token_id: str) -> str:
    """Revoke a token and those that it issued, and return its name."""
    with own_account(viewer) as (log, user):
        try:
            chosen = user.tokens.filter(uid=UUID(token_id))
        except ValueError:
            raise Forbidden from None
        for token in chosen:
            revoke_tokens(log, chosen)
            return token.name
    raise Forbidden


def _full_tokens(user: User) -> QuerySet[ApiToken]:
    """Return the unrestricted tokens, which alone may issue others."""
    return user.tokens.filter(scope=ApiToken.Scope.WRITE, event=None)


def revoke_tokens(log: Log, tokens: QuerySet[ApiToken]) -> None:
    uids = [str(uid) for uid in tokens.values_list("uid", flat=True)]
    count, _by_model = tokens.delete()
    if count:
        log.record(actions.TOKENS_REVOKED, tokens=uids, count=count)
