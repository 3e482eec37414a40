"""Asks before a destructive or far-reaching action, on pages and in the admin alike.

The question is a page that sends the same form again, with a digest of what it said. If the
consequences have changed by then, the digest no longer matches and the person is asked afresh.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django_stubs_ext import StrOrPromise

from evenhand.core.hashing import canonical_json, sha256

OWN_FIELDS = {"csrfmiddlewaretoken", "confirmed", "cancel_url"}


@dataclass
class Unconfirmed(Exception):
    """An action that waits for a yes. The middleware shows it as a page."""

    question: str
    consequences: Sequence[str]
    button: str

    @property
    def digest(self) -> str:
        return sha256(canonical_json([self.question, *self.consequences]))


def confirm(
    request: HttpRequest, question: StrOrPromise, *consequences: StrOrPromise, button: StrOrPromise
) -> None:
    """Return if the person has agreed to these consequences or there are none. Otherwise ask."""
    asked = Unconfirmed(str(question), [str(text) for text in consequences], str(button))
    if consequences and request.POST.get("confirmed") != asked.digest:
        raise asked


@contextmanager
def confirming(
    request: HttpRequest, question: StrOrPromise, *consequences: StrOrPromise, button: StrOrPromise
) -> Iterator[None]:
    """Run an event's services, and roll them back unless their warnings have been agreed to.

    The counts in the question are therefore the real ones, and a refusal comes before it.
    """
    access = vars(request)["access"]
    try:
        with transaction.atomic():
            yield
            confirm(request, question, *consequences, *access.warnings, button=button)
    except Unconfirmed:
        access.event.refresh_from_db()
        raise
    finally:
        access.warnings.clear()


def ask(request: HttpRequest, asked: Unconfirmed) -> HttpResponse:
    back = request.POST.get("cancel_url") or request.headers.get("Referer")
    if not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = "/"
    context = {
        "title": asked.question,
        "asked": asked,
        "asked_before": "confirmed" in request.POST,
        "fields": [field for field in request.POST.lists() if field[0] not in OWN_FIELDS],
        "cancel_url": back,
    }
    if request.resolver_match and request.resolver_match.namespace == "admin":
        return render(request, "admin/confirm.html", admin.site.each_context(request) | context)
    return render(request, "confirm.html", context)
