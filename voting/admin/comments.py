from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.admin.base import admin_page, run_action
from events.web.pages import event_page, paginate
from voting.selectors.comments import moderation_queue
from voting.selectors.polls import find_poll
from voting.services.comments import moderate_comment

COMMENTS_PER_PAGE = 25
FILTERS = {"reported": {"reported": True}, "hidden": {"hidden": True}}


@event_page(Permission.MANAGE, post=True)
def moderation(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        return run_action(request, lambda: _moderate(request, access), back=request.get_full_path())
    comments, show = moderation_queue(access), request.GET.get("show", "")
    shown = comments.filter(**FILTERS.get(show, {}))
    return admin_page(
        request,
        "admin/voting/comments.html",
        title=_("Comments"),
        poll=find_poll(access),
        show=show,
        reported=comments.filter(**FILTERS["reported"]).count(),
        page=paginate(request, shown, COMMENTS_PER_PAGE),
    )


def _moderate(request: HttpRequest, access: Access) -> HttpResponse:
    hide, show = request.POST.get("hide", ""), request.POST.get("show", "")
    moderate_comment(access, comment_id=slugify(hide or show), hidden=bool(hide))
    return redirect(request.get_full_path())
