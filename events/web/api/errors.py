from collections.abc import Iterator
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, RequestDataTooBig
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ValidationError

from evenhand.core.errors import Invalid, Refusal, TooLarge
from events.web.refusals import refuse


def problem_response(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """Handle DRF's exceptions in the same way as Evenhand's refusals."""
    refusal = _as_refusal(error)
    return refuse(context["request"]._request, refusal) if refusal else None


def _as_refusal(error: Exception) -> Refusal | None:
    match error:
        case Refusal():
            return error
        case ValidationError():
            errors: dict[str, list[str]] = {}
            for place, text in _flatten(error.detail):
                errors.setdefault(place or NON_FIELD_ERRORS, []).append(text)
            return Invalid(errors)
        case APIException():
            return Refusal(str(error.detail), code=str(error.get_codes()), status=error.status_code)
        case RequestDataTooBig():
            return TooLarge(_("The request is larger than 2.5 MB."))
    return None


def _flatten(detail: Any, place: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield place, str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == "non_field_errors" or (isinstance(detail, list) and isinstance(inner, str))
        yield from _flatten(inner, place if unnamed else f"{place}.{key}".lstrip("."))
