from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.confirmation import confirm
from events.web.forms import Attempt, posted
from events.web.page_cache import cached_for_visitors
from events.web.pages import event_page, paginate
from submissions.selectors import projects
from voting.forms import CommentForm, ReportForm
from voting.selectors.comments import are_withheld, comments_on
from voting.services import comments as services

COMMENTS_PER_PAGE = 50


@event_page(Permission.VIEW, post=True)
@cached_for_visitors
def comments(request: HttpRequest, access: Access, project_id: str) -> HttpResponse:
    form = CommentForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            services.require_open_to_comments(access)
            services.add_comment(access, project_id=project_id, **attempt.values())
            return _back(access, project_id)
    project = projects.project(access, project_id)
    page = paginate(request, comments_on(access, project), COMMENTS_PER_PAGE)
    return attempt.render(
        "voting/comments.html", project=project, page=page, held=are_withheld(access)
    )


@event_page(Permission.VIEW, post=True)
def edit(request: HttpRequest, access: Access, project_id: str, comment_id: str) -> HttpResponse:
    comment = services.own_comment(access, project_id, comment_id)
    form = CommentForm(posted(request), initial={"text": comment.text})
    attempt, ids = Attempt(request, form), {"project_id": project_id, "comment_id": comment_id}
    if form.is_bound:
        with attempt:
            if "delete" in request.POST:
                confirm(request, _("Delete your comment?"), comment.text, button=_("Delete"))
                services.delete_comment(access, **ids)
                messages.success(request, _("Your comment is deleted."))
            else:
                services.require_open_to_comments(access)
                services.edit_comment(access, **ids, **attempt.values())
            return _back(access, project_id)
    return attempt.render("voting/comment_edit.html", project_id=project_id)


@event_page(Permission.VIEW, post=True)
def report(request: HttpRequest, access: Access, project_id: str, comment_id: str) -> HttpResponse:
    comment = services.readable_comment(access, project_id, comment_id)
    form = ReportForm(posted(request))
    attempt, ids = Attempt(request, form), {"project_id": project_id, "comment_id": comment_id}
    if form.is_bound:
        with attempt:
            services.report_comment(access, **ids, **attempt.values())
            messages.success(request, _("Thank you. The organizers will look at it."))
            return redirect("project", access.event.slug, project_id)
    return attempt.render("voting/comment_report.html", comment=comment, project_id=project_id)


def _back(access: Access, project_id: str) -> HttpResponse:
    return redirect(reverse("project", args=[access.event.slug, project_id]) + "#comments")
