import re
from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.db import DataError, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.bodies import check_body
from evenhand.core.errors import Forbidden, Refusal, TooLarge
from events.models import User
from events.web.confirmation import Unconfirmed, ask
from events.web.refusals import refuse

# Django bounds other bodies, but writes uploads of any size to disk.
MAX_REQUEST_MB = 150
MAX_REQUEST_BYTES = MAX_REQUEST_MB * 2**20
UNSTORABLE = re.compile("cannot contain NUL|too large to convert to SQLite")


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

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if request.method == "POST" and not request.path.startswith("/api/"):
            try:
                check_body([texts for _name, texts in request.POST.lists()])
            except Refusal as refusal:
                return refuse(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Unconfirmed):
            return ask(request, error)
        if isinstance(error, PermissionDenied):
            return refuse(request, Forbidden())
        refusal = error if isinstance(error, Refusal) else _blamed_on_request(request, error)
        return refuse(request, refusal) if refusal else None


def _blamed_on_request(request: HttpRequest, error: Exception) -> Refusal | None:
    """Return a refusal for a database's error that is no fault of the program's."""
    # Fields refuse these beside what was typed. An id in a hidden field gets as far as a query.
    if isinstance(error, DataError | OverflowError) and UNSTORABLE.search(str(error)):
        return Refusal(_("This form holds a NUL byte or too large a number."), code="bad_request")
    user = request.user
    if isinstance(error, IntegrityError) and user.pk and not User.objects.filter(pk=user.pk):
        return Forbidden(_("This account has just been erased."), code="account_erased")
    return None
