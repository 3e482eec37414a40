from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from evenhand.core.errors import NotFound
from evenhand.core.images import picture_response
from events.access import Access, Permission
from events.invitations import invited_person
from events.services import people
from events.theme import accent_stylesheet
from events.web.pages import event_page, form_page, refusal_of


@form_page
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        person = people.accept_invitation(request.user, token=token)
        messages.success(request, _("Welcome to %s.") % person.event)
        return redirect(person.event)
    person = invited_person(request.user, token)
    return render(request, "events/invitation.html", {"person": person})


@event_page(Permission.VIEW, post=True)
def register(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        people.register(access)
        return redirect("team", access.event.slug)
    if access.enters:
        return redirect("team", access.event.slug)
    obstacle = refusal_of(lambda: people.require_registrable(access))
    return render(request, "events/register.html", {"obstacle": obstacle})


@event_page(Permission.VIEW)
def logo(request: HttpRequest, access: Access) -> HttpResponseBase:
    if not access.event.logo:
        raise NotFound
    return picture_response(default_storage.open(access.event.logo))


@require_safe
@cache_control(public=True, max_age=86400)
def accent(request: HttpRequest, colour: str) -> HttpResponse:
    """Serve an accent colour's stylesheet. The content security policy allows no inline style."""
    return HttpResponse(accent_stylesheet(colour), content_type="text/css")
