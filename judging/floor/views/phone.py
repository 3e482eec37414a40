"""The phone page. It is the same for everybody and holds no data, so browsers may keep it."""

import json
import mimetypes
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language, override
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from evenhand.core.errors import NotFound
from evenhand.core.hashing import sha256
from evenhand.core.languages import PARAMETER, browser_language, chosen_language
from events.access import Access, Permission
from events.web.pages import event_page

# Served from here under a version, not from /static/, so that they can be kept for days. On
# plain HTTP, where there is no service worker, the browser's cache is all that a phone has.
ASSETS = {
    "evenhand": [
        "icon.svg",
        "tokens.css",
        "parts.css",
        "site.css",
        "network.js",
        "fields.js",
        "total.js",
    ],
    "floor": ["phone.css", "phone.js", "memory.js", "link.js", "screen.js"],
}
kept = cache_control(private=True, max_age=7 * 86400)


@event_page(Permission.JUDGE)
def for_account(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    fragment = urlencode({"event": access.event.slug, "round": round_id, "badge": ""})
    language = get_language()
    query = "" if language == browser_language(request) else f"?{PARAMETER}={language}"
    return redirect(f"{reverse('floor')}{query}#{fragment}")


@require_safe
@kept
def page(request: HttpRequest) -> HttpResponse:
    # A copy that depended on cookies would be lost to an offline phone whenever one changed.
    with override(chosen_language(request) or browser_language(request)):
        return HttpResponse(render_to_string("floor/phone.html", {"version": _version()}))


@require_safe
@kept
def asset(request: HttpRequest, version: str, file: str) -> HttpResponse:
    if file not in _assets():
        raise NotFound
    return HttpResponse(_assets()[file], content_type=mimetypes.guess_type(file)[0])


@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """Serve the service worker. It changes with version and language, so is reinstalled."""
    files = [reverse("floor"), *(reverse("floor_asset", args=[_version(), f]) for f in _assets())]
    language = json.dumps(browser_language(request))
    script = f"const FILES = {json.dumps(files)};\nconst LANGUAGE = {language};\n"
    script += _read("floor/worker.js")
    return HttpResponse(script, content_type="text/javascript")


@cache
def _assets() -> dict[str, str]:
    return {name: _read(f"{folder}/{name}") for folder, names in ASSETS.items() for name in names}


@cache
def _version() -> str:
    blank_pages = []
    for language, _name in settings.LANGUAGES:
        with override(language):
            blank_pages.append(render_to_string("floor/phone.html", {"version": "0"}))
    return sha256("".join([*blank_pages, *_assets().values()]))[:12]


def _read(name: str) -> str:
    return Path(str(finders.find(name))).read_text("utf-8")
