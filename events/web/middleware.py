from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Forbidden, Refusal, TooLarge
from events.web.confirmation import Unconfirmed, ask
from events.web.refusals import refuse

# Django bounds other bodies, but writes uploads of any size to disk.
MAX_REQUEST_MB = 150
MAX_REQUEST_BYTES = MAX_REQUEST_MB * 2**20


class PortalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even compare a NUL, so it must not get as far as a query.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, Refusal(_("The address holds a NUL byte."), code="bad_url"))
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_REQUEST_BYTES:
            return refuse(request, TooLarge(_("The upload is larger than %d MB.") % MAX_REQUEST_MB))
        # A view may switch to its event's zone, and the next request must not inherit that.
        with timezone.override(None):
            response = self.get_response(request)
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Unconfirmed):
            return ask(request, error)
        if isinstance(error, PermissionDenied):
            return refuse(request, Forbidden())
        return refuse(request, error) if isinstance(error, Refusal) else None
