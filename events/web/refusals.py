"""Logs refused requests and turns them into answers, the same way for pages and the API."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN
from audit.services import record_refusal
from evenhand.core.errors import Forbidden, Hidden, Refusal, SecondFactorNeeded, TooOften
from evenhand.core.problems import problem
from events.access import access_to, actor_of

# Typing mistakes and wrong ids from people who have access are not worth a permanent row.
AUDITED_STATUSES = {401, 403, 409, 429}
# URL parameters that carry a link's secret, which has to stay out of the log.
SECRET_PARAMETERS = {"token", "key"}


def too_many_requests(request: HttpRequest) -> HttpResponse:
    """Answer 429, as the `handler429` for allauth's limits."""
    return refuse(request, TooOften())


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    audit_refusal(request, refusal)
    if request.path.startswith("/api/"):
        return _as_problem(request, refusal)
    if type(refusal) is Forbidden and refusal.code == Forbidden.code and request.user.is_anonymous:
        return redirect_to_login(request.get_full_path())
    if isinstance(refusal, SecondFactorNeeded):
        return redirect("second_factor")
    status = 404 if isinstance(refusal, Hidden) else refusal.status
    explained = refusal.code not in ("forbidden", "not_found")
    in_admin = request.resolver_match and request.resolver_match.namespace == "admin"
    context = {
        "status": status,
        "detail": refusal.detail if explained else None,
        "organizing": in_admin and request.user.is_staff,
    }
    # Without its event, the page is the same for a real target and an invented one.
    vars(request).pop("access", None)
    return render(request, "refused.html", context, status=status)


def audit_refusal(request: HttpRequest, refusal: Refusal) -> None:
    if refusal.status not in AUDITED_STATUSES:
        return
    arguments = request.resolver_match.kwargs if request.resolver_match else {}
    access = getattr(request, "access", None)
    if access is None and "slug" in arguments:
        access = access_to(request.user, arguments["slug"])
    path = request.path
    for name in SECRET_PARAMETERS & arguments.keys():
        path = path.replace(arguments[name], "…")
    record_refusal(
        access.event.chain if access else SITE_CHAIN,
        actor=access.actor if access else actor_of(request.user),
        code=refusal.code,
        request_line=f"{request.method} {path}"[:300],
    )


def _as_problem(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    # A badge stands for a person without signing anybody in.
    access = getattr(request, "access", None)
    is_known = request.user.is_authenticated or (access and access.person)
    if isinstance(refusal, Forbidden) and not is_known:
        if refusal.code == Forbidden.code:
            return problem(401, "not_authenticated", _("Sign in, or send a bearer token."))
        return problem(401, refusal.code, str(refusal))
    return problem(refusal.status, refusal.code, str(refusal), **refusal.extra)
