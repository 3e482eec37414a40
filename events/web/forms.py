from functools import wraps
from types import TracebackType
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase, JsonResponse, QueryDict

from evenhand.core.errors import Invalid, Refusal
from events.web.pages import View
from events.web.refusals import refuse_form

MAX_UNSENT_LENGTH = 200_000


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


class Attempt:
    """Around the services that a form calls. A refusal lands on the form, with what was typed."""

    def __init__(self, request: HttpRequest, form: BaseForm) -> None:
        self.request, self.form, self.status = request, form, 200

    def values(self) -> dict[str, Any]:
        """Call this after checking the time window, so that late is told before malformed."""
        if not self.form.is_valid():
            raise Invalid({})
        return self.form.cleaned_data

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if isinstance(error, Refusal):
            self.status = refuse_form(self.request, self.form, error)
        return isinstance(error, Refusal)

    def autosave_report(self, **more: object) -> JsonResponse:
        """The answer that autosave.js expects. Typing that is merely unfinished is no failure."""
        problems = [
            f"{self.form[name].label}: {text}" if name in self.form.fields else text
            for name, texts in self.form.errors.items()
            for text in texts
        ]
        status = 200 if self.status == Invalid.status else self.status
        return JsonResponse({"problems": problems, **more}, status=status)


def saves_unsent_form(view: View) -> View:
    """If the session has expired, hold the form's text until its writer has signed in again."""

    @wraps(view)
    def keeping(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_anonymous and request.method == "POST":
            unsent = request.POST.urlencode()
            if len(unsent) <= MAX_UNSENT_LENGTH:
                request.session["unsent"] = [request.path, unsent]
        return view(request, **arguments)

    return keeping


def pop_unsent_form(request: HttpRequest) -> QueryDict | None:
    path, unsent = request.session.get("unsent", [None, ""])
    if path != request.path or request.method == "HEAD":
        return None
    del request.session["unsent"]
    return QueryDict(unsent) if request.method == "GET" else None
