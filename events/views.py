from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from events.invitations import invited_person
from events.services.people import accept_invitation


@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        person = accept_invitation(request.user, token=token)
        messages.success(request, _("Welcome to %s.") % person.event)
        return redirect(person.event)
    person = invited_person(request.user, token)
    return render(request, "events/invitation.html", {"person": person})
