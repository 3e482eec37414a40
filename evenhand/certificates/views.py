from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from audit.keys import own_public_keys
from audit.models import SigningKey
from audit.signatures import as_pem, key_id
from evenhand.certificates import selectors, verification
from evenhand.certificates.files import MAX_RECORD_BYTES, parse_signed, read_document
from evenhand.certificates.printing import print_context
from evenhand.certificates.validity import Validity
from evenhand.core.errors import Hidden, Invalid
from evenhand.results.selectors import published_results
from events.access import Access, Permission
from events.web.forms import Attempt, posted
from events.web.pages import event_page

PRINTABLE = (Validity.VALID, Validity.SIGNED_ELSEWHERE)


class VerifyForm(forms.Form):
    code = forms.CharField(
        label=_("A certificate's code or link"),
        required=False,
        max_length=300,
        help_text=_("The code is printed beside the QR code."),
    )
    file = forms.FileField(
        label=_("Or a signed record"),
        required=False,
        help_text=_("The JSON file from a certificate or from published results."),
    )


@require_safe
def certificate(request: HttpRequest, token: str) -> HttpResponse:
    verdict = verification.verify_code(request.user, token)
    context = _context(verdict)
    if verdict.validity in PRINTABLE:
        context |= {"printable": True, **print_context(verdict.facts)}
    response = render(request, "certificates/certificate.html", context)
    response["X-Robots-Tag"] = "noindex"  # Only its holder decides who gets to see it.
    return response


@require_http_methods(["GET", "HEAD", "POST"])
def verify(request: HttpRequest) -> HttpResponse:
    form = VerifyForm(posted(request), request.FILES or None)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            verdict = _verify_input(request, **attempt.values())
            if verdict.certificate:
                return redirect(verdict.certificate)
            return render(request, "certificates/record.html", _context(verdict))
    context = {"form": form, "keys": SigningKey.objects.all()}
    return render(request, "certificates/verify.html", context, status=attempt.status)


@require_safe
def public_keys(request: HttpRequest) -> HttpResponse:
    text = "".join(f"Key {key_id(key)}\n{as_pem(key)}" for key in own_public_keys())
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@event_page(Permission.ENTER, Permission.JUDGE)
def own_certificates(request: HttpRequest, access: Access) -> HttpResponse:
    context = {"certificates": selectors.own_certificates(access)}
    return render(request, "certificates/own.html", context)


@event_page(Permission.VIEW)
def results_signature(request: HttpRequest, access: Access) -> HttpResponse:
    shown = published_results(access).pick(request.GET.get("round"), request.GET.get("version"))
    verdict = verification.check_results(access, shown, selectors.signature(shown))
    return render(request, "certificates/record.html", _context(verdict) | {"stored": True})


def _verify_input(request: HttpRequest, code: str, file: Any) -> verification.Verification:
    if bool(code) == bool(file):
        raise Invalid({"code": [_("Give either a code or a file.")]})
    if file:
        document = read_document(file.read(MAX_RECORD_BYTES + 1))
        return verification.verify(request.user, parse_signed(document))
    try:
        return verification.verify_code(request.user, verification.parse_code(code))
    except Hidden as unknown:
        raise Invalid({"code": [str(unknown)]}) from None


def _context(verdict: verification.Verification) -> dict[str, Any]:
    context: dict[str, Any] = {"verdict": verdict, "facts": verdict.facts}
    if access := verdict.access:
        timezone.activate(access.event.zone)
        context |= {"access": access, "event": access.event}
    return context
