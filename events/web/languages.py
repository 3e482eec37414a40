"""Gives each request its language: the switch's, else the browser's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from evenhand.core.languages import chosen_language, in_english

ENGLISH_ONLY = ("/admin/", "/api/")


class LanguageMiddleware:
    """Like Django's LocaleMiddleware, with a switch that is a link.

    A form would put a CSRF token into every page, and then none could be cached.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith(ENGLISH_ONLY):
            with in_english():
                return self.get_response(request)
        chosen = chosen_language(request)
        request.LANGUAGE_CODE = chosen or translation.get_language_from_request(request)
        with translation.override(request.LANGUAGE_CODE):
            response = self.get_response(request)
        # Browsers ask again for a page that they may not keep, so the cookie needs no mention.
        if response.get("Content-Type", "").startswith("text/html"):
            patch_vary_headers(response, ["Accept-Language"])
            # The widget is another site's choice, and sets no cookie.
            if chosen and not getattr(response, "xframe_options_exempt", False):
                response.set_cookie(
                    settings.LANGUAGE_COOKIE_NAME,
                    chosen,
                    max_age=settings.LANGUAGE_COOKIE_AGE,
                    secure=settings.SESSION_COOKIE_SECURE,
                    samesite="Lax",
                )
        return response
