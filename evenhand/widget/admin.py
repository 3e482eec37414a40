from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from evenhand.widget.options import WidgetForm, embedding
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.pages import event_page


@event_page(Permission.MANAGE)
def widget(request: HttpRequest, access: Access) -> HttpResponse:
    event, form = access.event, WidgetForm(request.GET)
    tracks = event.tracks.values_list("external_id", "name")
    rounds = event.rounds.filter(tie_break_for=None).values_list("external_id", "name")
    form.fields["track"].widget.choices = [("", _("All tracks")), *tracks]
    form.fields["round"].widget.choices = [("", _("The first published")), *rounds]
    lines = embedding(event, form.cleaned_data) if form.is_valid() else None
    return admin_page(
        request,
        "admin/widget.html",
        200 if lines else 400,
        title=_("Widget"),
        form=form,
        lines=lines,
    )
