"""Opening, cloning and archiving an event."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import LocalDateTimeField, form_field
from evenhand.lifecycle.services import clone_event
from events.access import Access, Permission
from events.models import Event
from events.services.events import set_archived, update_event
from events.web.admin.scoping import event_button
from events.web.forms import Attempt, posted
from events.web.pages import event_page


class CloneForm(forms.Form):
    name = form_field(Event, "name")
    slug = form_field(Event, "slug")
    submissions_close = LocalDateTimeField(
        label=_("Submissions close"), help_text=_("The other dates move along with this one.")
    )


@event_page(Permission.MANAGE, post=True)
def clone(request: HttpRequest, access: Access) -> HttpResponse:
    attempt = Attempt(request, CloneForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            event = clone_event(access, **attempt.values())
            messages.success(request, _("The copy is a draft. Open it when it is ready."))
            return redirect("admin:overview", event.slug)
    return attempt.render_admin("admin/lifecycle/clone.html", title=_("Clone"))


@event_button
def archive(request: HttpRequest, access: Access) -> HttpResponse:
    set_archived(access, archived="undo" not in request.POST)
    return redirect("admin:overview", access.event.slug)


@event_button
def open_to_public(request: HttpRequest, access: Access) -> HttpResponse:
    update_event(access, changes={"visibility": Event.Visibility.PUBLIC})
    return redirect("admin:overview", access.event.slug)
