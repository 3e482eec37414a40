from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenhand.core.qr import qr_svg
from evenhand.core.routes import absolute_url
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.admin.scoping import event_button
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from voting.forms import BatchForm
from voting.selectors.polls import poll_of
from voting.selectors.review import code_batches, codes
from voting.services.polls import cancel_codes, issue_codes

SLIPS_PER_PAGE = 200


@event_page(Permission.MANAGE, post=True)
def batches(request: HttpRequest, access: Access) -> HttpResponse:
    poll, form = poll_of(access), BatchForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            batch = issue_codes(access, **attempt.values())
            return redirect("admin:vote_slips", access.event.slug, batch)
    return attempt.render_admin(
        "admin/voting/codes.html",
        title=_("Community vote"),
        poll=poll,
        batches=code_batches(access),
    )


@event_page(Permission.MANAGE)
def slips(request: HttpRequest, access: Access, batch: int) -> HttpResponse:
    page = paginate(request, codes(access, batch), SLIPS_PER_PAGE)
    admission = absolute_url("vote_admission", access.event.slug)
    return admin_page(
        request,
        "admin/voting/slips.html",
        title=_("Voting codes, batch %d") % batch,
        page=page,
        address=absolute_url("ballot", access.event.slug).partition("://")[2],
        slips=[(code, qr_svg(f"{admission}?code={code}")) for code in page],
    )


@event_button
def cancel(request: HttpRequest, access: Access, batch: int) -> HttpResponse:
    with confirming(request, _("Cancel batch %d?") % batch, button=_("Cancel the unused codes")):
        cancel_codes(access, batch=batch)
    return redirect("admin:vote_codes", access.event.slug)
