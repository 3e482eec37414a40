from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from evenhand.core.models import as_records
from evenhand.core.prepared import prepared
from events.access import Access, Permission
from events.models import User
from submissions.models import Project
from voting.models import Comment, CommentReport

LATEST, REPORTS_SHOWN = 10, 5


def are_withheld(access: Access) -> bool:
    """Return whether blind judging hides others' comments from this viewer.

    A comment could name the team, and a judge can sign out, so it is hidden from visitors too.
    """
    return access.event.hides_teams and not access.manages


def comments_on(access: Access, project: Project) -> QuerySet[Comment]:
    """Return the comments, newest first, on a project that the viewer may see."""
    return _readable(project.pk, _user_id(access), **_visibility(access))


def latest_on(access: Access, project: Project) -> list[Comment]:
    """Return one comment more than a project's page shows, to tell whether there are others."""
    return _latest(project.pk, _user_id(access), **_visibility(access))


def all_comments(access: Access) -> QuerySet[Comment]:
    access.require(Permission.MANAGE)
    return access.event.comments.order_by("-pk")


def moderation_queue(access: Access) -> QuerySet[Comment]:
    reports = Prefetch(
        "reports", CommentReport.objects.all()[:REPORTS_SHOWN], to_attr="first_reports"
    )
    comments = all_comments(access).select_related("project__version").prefetch_related(reports)
    return comments.annotate(reported=Exists(CommentReport.objects.filter(comment=OuterRef("pk"))))


def export_comments(user: User) -> dict[str, list[Any]]:
    """Return an account's comments and reports. Its ballots cannot be traced to it."""
    on_project = {"event": "event__slug", "project": "project__external_id"}
    on_comment = {"event": "comment__event__slug", "comment": "comment__external_id"}
    written = user.comments.order_by("pk")
    comments = as_records(written, "text", "created_at", "hidden", **on_project)
    return {"comments": comments, "reports": as_records(user.reports.all(), "reason", **on_comment)}


def _user_id(access: Access) -> int:
    return access.user.pk if access.user else 0


def _visibility(access: Access) -> dict[str, bool]:
    access.require(Permission.VIEW)
    return {
        "manages": access.manages,
        "held": are_withheld(access) or not access.event.allow_comments,
    }


def _readable(project_id: int, user_id: int, *, manages: bool, held: bool) -> QuerySet[Comment]:
    comments, own = Comment.objects.filter(project=project_id).order_by("-pk"), Q(author=user_id)
    return comments if manages else comments.filter(own if held else own | Q(hidden=False))


@prepared
def _latest(project_id: int, user_id: int, *, manages: bool, held: bool) -> QuerySet[Comment]:
    return _readable(project_id, user_id, manages=manages, held=held)[: LATEST + 1]
