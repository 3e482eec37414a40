"""The pages that admit a visitor to their ballot."""

import secrets

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from evenhand.core.errors import Refusal
from events.access import Access
from events.web.forms import Attempt
from voting.forms import AddressForm, CodeForm
from voting.models import Poll
from voting.selectors.polls import poll_of, require_open
from voting.services.admission import mail_link, spend_code
from voting.views.passes import COOKIE, get_pass, set_pass, voting_page
from voting.voters import from_pass, origin_of

FORMS: dict[str, type[Form]] = {Poll.Mode.EMAIL: AddressForm, Poll.Mode.CODE: CodeForm}


@voting_page
def admit(request: HttpRequest, access: Access) -> HttpResponseBase:
    poll, origin = poll_of(access), origin_of(request)
    if poll.mode not in FORMS:
        return redirect("ballot", access.event.slug)
    if request.method != "POST":
        return admission_page(request, poll)
    form = FORMS[poll.mode](request.POST)
    attempt = Attempt(request, form)
    with attempt:
        require_open(poll)
        if poll.mode == Poll.Mode.CODE:
            voter = spend_code(access, origin, **attempt.values())
            return set_pass(redirect("ballot", access.event.slug), voter)
        mail_link(access, origin, **attempt.values())
        messages.success(request, _("Your ballot's link is on its way. Check your mail."))
        return redirect(request.path)
    return admission_page(request, poll, form, attempt.status)


@voting_page
def mailed_link(request: HttpRequest, access: Access, token: str) -> HttpResponseBase:
    """Open a mailed ballot after asking, so that no page can swap a visitor's for its own."""
    poll = poll_of(access)
    if poll.sealed_at:
        return redirect("ballot", access.event.slug)
    if (voter := from_pass(poll, token)) is None:
        message = _("This link is incomplete or out of date. The vote's page can send a new one.")
        raise Refusal(message, code="bad_ballot_link")
    if request.method == "POST":
        return set_pass(redirect("ballot", access.event.slug), voter)
    return render(request, "voting/mailed_link.html")


@voting_page
def leave(request: HttpRequest, access: Access) -> HttpResponse:
    """Remove the ballot pass from this browser, for a shared device."""
    if request.method != "POST":
        return render(request, "voting/leave.html", {"poll": poll_of(access)})
    response = redirect("ballot", access.event.slug)
    response.delete_cookie(COOKIE, path=response["Location"], samesite="Lax")
    return response


def admission_page(
    request: HttpRequest, poll: Poll, form: Form | None = None, status: int = 200
) -> HttpResponse:
    if not poll.is_open or poll.event.archived_at:
        return render(request, "voting/not_open.html", {"poll": poll}, status=status)
    if form is None and poll.mode in FORMS:
        initial = {"code": request.GET.get("code"), "attempt": secrets.token_urlsafe()}
        form = FORMS[poll.mode](initial=initial)
    context = {"poll": poll, "form": form, "has_ballot": from_pass(poll, get_pass(request))}
    return render(request, "voting/admission.html", context, status=status)
