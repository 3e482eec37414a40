from types import TracebackType
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from evenhand.core.errors import Invalid, Refusal
from events.refusals import refuse_form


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
