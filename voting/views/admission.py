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
from voting.views.passes import (
    COOKIE,
    cookie_name,
    forget_pass,
    get_pass,
    set_pass,
    unclaimed_voter,
    voting_page,
)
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
            return set_pass(request, redirect("ballot", access.event.slug), poll, voter.ballot_pass)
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
        if poll.domains:
            message += " " + _("Only addresses at %s can vote.") % ", ".join(poll.domains.split())
        raise Refusal(message, code="bad_ballot_link")
    if request.method == "POST":
        return set_pass(request, redirect("ballot", access.event.slug), poll, voter.ballot_pass)
    return render(request, "voting/mailed_link.html")


@voting_page
def leave(request: HttpRequest, access: Access) -> HttpResponse:
    """Remove the ballot pass from this browser, for a shared device."""
    poll = poll_of(access)
    if request.method != "POST":
        return render(request, "voting/leave.html", {"poll": poll})
    response = redirect("ballot", access.event.slug)
    forget_pass(response, poll, cookie_name(request, poll))
    if get_pass(request, poll) == request.COOKIES.get(COOKIE):
        forget_pass(response, poll, COOKIE)
    return response


def settle_claim(request: HttpRequest, poll: Poll) -> HttpResponseBase:
    """Take the answer to whether a ballot from before signing in is this person's."""
    response = redirect("ballot", poll.event.slug)
    if not (voter := unclaimed_voter(request, poll)):
        return response
    if request.POST["claim"] != "mine":
        return set_pass(request, response, poll, "none")  # So that they are asked only once.
    forget_pass(response, poll, COOKIE)
    return set_pass(request, response, poll, voter.ballot_pass)


def admission_page(
    request: HttpRequest, poll: Poll, form: Form | None = None, status: int = 200
) -> HttpResponse:
    if not poll.is_open or poll.event.archived_at:
        return render(request, "voting/not_open.html", {"poll": poll}, status=status)
    if form is None and poll.mode in FORMS:
        initial = {"code": request.GET.get("code"), "attempt": secrets.token_urlsafe()}
        form = FORMS[poll.mode](initial=initial)
    context = {"poll": poll, "form": form, "has_ballot": from_pass(poll, get_pass(request, poll))}
    return render(request, "voting/admission.html", context, status=status)
