from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from evenhand.results.services import publishing
from events.access import Access
from events.models import Event
from events.web.admin.scoping import event_button


@event_button
def publish(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    publishing.publish(access, round_id=round_id, number=number)
    messages.success(request, _("The results are published, and judging is closed."))
    if access.event.visibility == Event.Visibility.DRAFT:
        messages.warning(request, _("The event is a draft, so only its own people can see them."))
    return redirect(f"{reverse('results', args=[access.event.slug])}?round={round_id}")


@event_button
def reopen(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    publishing.reopen(access, round_id=round_id, reason=request.POST.get("reason", ""))
    messages.success(request, _("The round is reopened. Rank and publish again when it is right."))
    return redirect("admin:round", access.event.slug, round_id)
