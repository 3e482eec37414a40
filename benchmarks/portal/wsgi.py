"""What gunicorn serves: the portal, or the floor."""

from collections.abc import Callable

import django
from django.core.handlers.wsgi import WSGIHandler
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.test import override_settings

Handler = Callable[[HttpRequest], HttpResponse]


def repeatable(get_response: Handler) -> Handler:
    """On request, forgets what is remembered beforehand, or undoes the write afterwards."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "HTTP_FORGET" in request.META:
            from events.cache import clear_caches

            clear_caches()
        if "HTTP_UNDO" not in request.META:
            return get_response(request)
        with transaction.atomic():
            response = get_response(request)
            transaction.set_rollback(True)
        return response

    return middleware


def portal() -> WSGIHandler:
    django.setup()
    from evenhand.ops.server import load_application

    return load_application()


def floor() -> WSGIHandler:
    django.setup()
    from benchmarks.portal.floor import SETTINGS

    override_settings(**SETTINGS).enable()
    return portal()
