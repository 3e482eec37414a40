"""Default deny: an operation is open only to those whom its handler names with `@allow`."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from evenhand.core.errors import Forbidden
from events.access import Permission, authorize, require_account, require_admin, require_organizer
from events.models import ApiToken

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Caller(Enum):
    """Who may call an operation that is outside any event."""

    ANYONE = auto()
    ACCOUNT = auto()
    ORGANIZER = auto()  # Of any event.
    ADMIN = auto()


def allow(*any_of: Permission | Caller) -> Callable[[Handler], Handler]:
    def mark(handler: Handler) -> Handler:
        handler.allowed = any_of  # type: ignore[attr-defined]
        return handler

    return mark


def allowed_by(view: Any, method: str) -> tuple[Any, ...]:
    return getattr(getattr(view, method.lower(), None), "allowed", ())


def token_of(request: Request) -> ApiToken | None:
    return request.auth if isinstance(request.auth, ApiToken) else None


class DeclaredPermission(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        method = request.method or ""
        if method not in view.allowed_methods:
            raise MethodNotAllowed(method)
        allowed, token = allowed_by(view, method), token_of(request)
        if token and token.event and token.event.slug != view.kwargs.get("slug"):
            if allowed != (Caller.ANYONE,):
                raise Forbidden(_("This token is confined to one event."), code="confined_token")
            # Such operations add the viewer's own events to what everybody sees.
            request.user = AnonymousUser()
        only_reads = token is not None and token.scope == ApiToken.Scope.READ
        match allowed:
            case ():
                raise Forbidden
            case (Caller.ANYONE,):
                pass
            case (Caller.ACCOUNT,):
                require_account(request.user)
            case (Caller.ORGANIZER,):
                require_organizer(request.user)
            case (Caller.ADMIN,):
                require_admin(request.user)
            case permissions:
                access = authorize(request.user, view.kwargs["slug"], *permissions)
                view.access = replace(access, by_read_token=True) if only_reads else access
        if only_reads and method not in SAFE_METHODS:
            raise Forbidden(_("This token can only read."), code="read_only_token")
        return True
