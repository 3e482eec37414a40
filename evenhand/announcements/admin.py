from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.announcements import selectors, services
from evenhand.announcements.models import Announcement, Group
from evenhand.core.forms import form_field
from events.access import Access, Permission
from events.web.admin.scoping import event_button
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate

PER_PAGE = 20
# Messages that other pages offer, by the `start` in their link.
STARTS = {
    "results": {
        "audience": Group.TEAMS,
        "subject": _("The results of {event} are out"),
        "body": _("See the winners, and the judges' feedback on {project}, at {results}"),
    },
    "tables": {
        "audience": Group.TEAMS,
        "subject": _("Your table is {table}"),
        "body": _("Please set {project} up there. The judges will come to you."),
    },
    "finalists": {
        "audience": Group.FINALISTS,
        "subject": _("{project} is in the final"),
        "body": _("Congratulations! Please come to the stage."),
    },
}


class AnnouncementForm(forms.Form):
    audience = form_field(Announcement, "audience")
    subject = form_field(Announcement, "subject")
    body = form_field(
        Announcement,
        "body",
        widget=forms.Textarea({"rows": 6}),
        help_text=_(
            "{name}, {event} and {results} are filled in for each reader. To teams you can also "
            "use {team}, {project} and {table}, and to winners {prize}."
        ),
    )


@event_page(Permission.MANAGE, post=True)
def announcements(request: HttpRequest, access: Access) -> HttpResponse:
    start = STARTS.get(request.GET.get("start", ""))
    attempt = Attempt(request, AnnouncementForm(posted(request), initial=start))
    if attempt.form.is_bound:
        with attempt:
            with confirming(request, _("Send this announcement?"), button=_("Send it")):
                services.announce(access, **attempt.values())
            messages.success(request, _("The announcement is out."))
            return redirect(request.path)
    return attempt.render_admin(
        "admin/announcements.html",
        title=_("Announcements"),
        page=paginate(request, selectors.announcements(access), PER_PAGE),
    )


@event_button
def withdraw(request: HttpRequest, access: Access, announcement_id: str) -> HttpResponse:
    with confirming(request, _("Withdraw this announcement?"), button=_("Withdraw it")):
        services.withdraw_announcement(access, announcement_id=announcement_id)
    return redirect("admin:announcements", access.event.slug)
