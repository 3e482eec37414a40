"""Which language to speak. What is stored, signed or read by programs is always in English."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation

PARAMETER = "lang"


def languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


@contextmanager
def in_english() -> Iterator[None]:
    with translation.override(settings.LANGUAGE_CODE):
        yield


def chosen_language(request: HttpRequest) -> str | None:
    """Return the language that the address names, as the switch's links do."""
    code = request.GET.get(PARAMETER)
    return code if code in dict(settings.LANGUAGES) else None


def browser_language(request: HttpRequest) -> str:
    """Return the best language for the Accept-Language header, whatever the cookie says."""
    without_cookies = HttpRequest()
    without_cookies.META = request.META
    return translation.get_language_from_request(without_cookies)
