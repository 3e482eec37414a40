from functools import wraps

from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from evenhand.core.covers import cover_png
from evenhand.core.errors import NotFound
from evenhand.core.images import picture_response
from events.access import Access, Permission, require_account
from events.forms import ConsentForm
from events.invitations import consent_boxes_for, invited_person
from events.selectors import by_id, consents_of, open_consent_boxes
from events.services import people
from events.services.catalogue import SPONSORS
from events.services.consents import change_consents
from events.theme import accent_stylesheet
from events.web.forms import Attempt, posted
from events.web.pages import EventView, event_page, form_page, refusal_of


@form_page
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    viewer = require_account(request.user) if request.method == "POST" else request.user
    person = invited_person(viewer, token)
    attempt = Attempt(request, ConsentForm(posted(request), consent_boxes_for(person)))
    if request.method == "POST":
        with attempt:
            people.accept_invitation(viewer, token=token, **attempt.values())
            messages.success(request, _("Welcome to %s.") % person.event)
            return redirect(person.event)
    return attempt.render("events/invitation.html", person=person)


@event_page(Permission.VIEW, post=True)
def register(request: HttpRequest, access: Access) -> HttpResponse:
    boxes = open_consent_boxes(access.event, request.user)
    attempt = Attempt(request, ConsentForm(posted(request), boxes))
    if request.method == "POST":
        with attempt:
            people.register(access, **attempt.values())
            return redirect("team", access.event.slug)
    elif access.enters:
        return redirect("team", access.event.slug)
    obstacle = refusal_of(lambda: people.require_registrable(access))
    return attempt.render("events/register.html", obstacle=obstacle)


@event_page(Permission.ENTER, post=True)
def consents(request: HttpRequest, access: Access) -> HttpResponse:
    person = access.member(Permission.ENTER)
    ticked = [wording for wording, given in consents_of(person).items() if given]
    attempt = Attempt(request, ConsentForm(posted(request), access.event.consent_boxes, ticked))
    if request.method == "POST":
        with attempt:
            change_consents(access, **attempt.values())
            messages.success(request, _("Your answers are saved."))
            return redirect("team", access.event.slug)
    return attempt.render("events/consents.html", history=person.consents.reverse())


def consents_first(view: EventView) -> EventView:
    """Lead a participant to the boxes that they have to tick, if they came by a way without them.

    That is an import, or a registration from before the box. Nothing that they send is held up.
    """

    @wraps(view)
    def asking(request: HttpRequest, access: Access) -> HttpResponseBase:
        event = access.event
        may_ask = request.method == "GET" and not (event.has_closed() or event.archived_at)
        if may_ask and any(open_consent_boxes(event, request.user).values()):
            return redirect("consents", event.slug)
        return view(request, access)

    return asking


@event_page(Permission.VIEW)
def logo(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _picture(access.event.logo)


@event_page(Permission.VIEW)
def cover(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _picture(access.event.cover)


@event_page(Permission.VIEW)
def sponsor_logo(request: HttpRequest, access: Access, row_id: str) -> HttpResponseBase:
    return _picture(by_id(SPONSORS.rows(access), row_id).logo)


def _picture(stored_as: str) -> HttpResponseBase:
    if not stored_as:
        raise NotFound
    return picture_response(default_storage.open(stored_as))


@require_safe
@cache_control(public=True, max_age=86400)
def accent(request: HttpRequest, colour: str) -> HttpResponse:
    """Serve an accent colour's stylesheet. The content security policy allows no inline style."""
    return HttpResponse(accent_stylesheet(colour), content_type="text/css")


@require_safe
@cache_control(public=True, max_age=86400)
def generated_cover(request: HttpRequest, seed: str, *, medal: bool = False) -> HttpResponse:
    """Serve a link preview's picture. It reads nothing, so it cannot give anything away."""
    return HttpResponse(cover_png(seed, medal=medal), content_type="image/png")
