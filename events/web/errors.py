"""Django's own error responses: problem documents under /api/, plain sentences elsewhere."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from evenhand.core.errors import NotFound, Refusal
from evenhand.core.outages import find_outage
from evenhand.core.problems import problem
from events.web.refusals import refuse

RETRY_SECONDS = 5


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("This form has expired. Go back, copy what you typed, reload and send it again.")
    return refuse(request, Refusal(detail, code="csrf_failed", status=403))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, NotFound(_("There is nothing at this address.")))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if find_outage(exception):  # Django blames the client for a session that it cannot save.
        return _unavailable(request)
    if isinstance(exception, DisallowedHost):
        detail = _("The portal is not set up for this address. Its operator can set EVENHAND_URL.")
        return _without_database(request, 400, "unknown_host", detail)
    return _without_database(request, 400, "bad_request", _("This request is too large or broken."))


def server_error(request: HttpRequest) -> HttpResponse:
    if find_outage(sys.exception()):
        return _unavailable(request)
    detail = _("Something went wrong on the server. Go back and try again.")
    return _without_database(request, 500, "server_error", detail)


def _unavailable(request: HttpRequest) -> HttpResponse:
    detail = _(
        "The portal cannot use its storage just now. What was saved before is safe. "
        "Wait a moment, then send this again."
    )
    response = _without_database(request, 503, "unavailable", detail)
    response["Retry-After"] = RETRY_SECONDS
    return response


def _without_database(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(status, code, detail)
    page = render_to_string("refused.html", {"status": status, "detail": detail})
    return HttpResponse(page, status=status)
