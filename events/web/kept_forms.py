"""The server's half of kept.js, which keeps a copy of a form's typing until it is saved."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from events.web.refusals import refuse

COPY_ID = re.compile(r"[0-9]{1,32}")


class KeptFormMiddleware:
    """Saves a form only for the person who typed it, and tells their browser when it has."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # A form that is refused comes back as a page, and one that is saved leads on.
        if response.status_code == 302 and COPY_ID.fullmatch(copy := vars(request).get("copy", "")):
            response.set_cookie("saved", copy, max_age=600, samesite="Lax")
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if request.method != "POST" or request.path.startswith("/api/"):
            return None
        if (writer := request.POST.get("typed_by")) and request.user.is_authenticated:
            if writer != str(request.user.uid):
                message = _("Somebody else has signed in here since this form was opened.")
                return refuse(request, Conflict(message, code="another_account"))
            vars(request)["copy"] = request.POST.get("typed_copy", "")
        return None
