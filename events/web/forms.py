from typing import Any

from django.contrib import admin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render

from evenhand.core.errors import Forbidden, Invalid, Refusal
from evenhand.core.forms import show_refusal
from events.web.refusals import audit_refusal


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to: None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


class Attempt:
    """A context manager that shows a service's refusal on the form, with what was typed."""

    def __init__(self, request: HttpRequest, form: BaseForm) -> None:
        self.request, self.form, self.status = request, form, 200

    def values(self) -> dict[str, Any]:
        """Return the cleaned data. Check the time window first, so that late is told first."""
        if not self.form.is_valid():
            raise Invalid({})
        return self.form.cleaned_data

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, Refusal) or isinstance(error, Forbidden):
            return False
        audit_refusal(self.request, error)
        show_refusal(self.form, error)
        self.status = error.status
        return True

    def render(self, template: str, **context: Any) -> HttpResponse:
        """Render the form's page, with the refusal's status if there was one."""
        return render(self.request, template, {"form": self.form, **context}, status=self.status)

    def render_admin(self, template: str, **context: Any) -> HttpResponse:
        return self.render(template, **admin.site.each_context(self.request) | context)

    def autosave_report(self, fields: dict[str, object], **more: object) -> JsonResponse:
        """Return the response that autosave.js expects, with new values for hidden `fields`.

        Unfinished typing is no failure.
        """
        problems = [
            f"{self.form[name].label}: {text}" if name in self.form.fields else text
            for name, texts in self.form.errors.items()
            for text in texts
        ]
        status = 200 if self.status == Invalid.status else self.status
        return JsonResponse({"problems": problems, "fields": fields, **more}, status=status)
