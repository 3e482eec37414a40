from django.utils import timezone
from django.utils.translation import gettext as _

from audit.actions import Action
from audit.services import SYSTEM, Log, open_log, throttle
from evenhand.core.errors import Closed, Forbidden
from evenhand.core.models import save_changes, validate
from events.access import Access, Permission, require_unarchived
from events.models import Event, User
from events.selectors import by_id
from submissions.models import Project
from submissions.selectors import projects
from voting import actions
from voting.models import Comment, CommentReport
from voting.selectors.comments import all_comments, comments_on

# Writing, editing and reporting together, for one account in all events.
MAX_WRITES, WITHIN_SECONDS = 10, 300


def require_commenter(access: Access) -> User:
    access.require(Permission.VIEW)
    if access.user is None or (access.user.is_demo and not access.event.is_demo):
        raise Forbidden
    return access.user


def require_open_to_comments(access: Access) -> User:
    user = require_commenter(access)
    require_unarchived(access.event)
    if not access.event.allow_comments:
        raise Closed(_("This event takes no comments."), code="comments_off")
    return user


def add_comment(access: Access, *, project_id: str, text: str) -> Comment:
    """Add a comment, unless it repeats the author's last one."""
    user, text = require_open_to_comments(access), _normalize(text)
    with access.writing(Permission.VIEW) as log:
        project = projects.project(access, project_id)
        comment = Comment(
            event=access.event,
            project=project,
            author=user,
            author_name=user.name,
            badge=_badge(access, project),
            text=text,
        )
        validate(comment, constraints=False)
        if (last := project.comments.filter(author=user).last()) and last.text == text:
            return last
        _throttle(user)
        comment.save()
        _record(log, actions.COMMENTED, comment)
    return comment


def edit_comment(access: Access, *, project_id: str, comment_id: str, text: str) -> Comment:
    user = require_open_to_comments(access)
    with access.writing(Permission.VIEW) as log:
        comment = own_comment(access, project_id, comment_id)
        if save_changes(comment, {"text": _normalize(text)}):
            _throttle(user)
            save_changes(comment, {"edited_at": timezone.now()})
            _record(log, actions.COMMENT_EDITED, comment)
    return comment


def delete_comment(access: Access, *, project_id: str, comment_id: str) -> None:
    with access.writing(Permission.VIEW) as log:
        comment = own_comment(access, project_id, comment_id)
        _record(log, actions.COMMENT_DELETED, comment)
        comment.delete()


def report_comment(access: Access, *, project_id: str, comment_id: str, reason: str = "") -> None:
    """Report a comment to the organizers. No number of reports hides it by itself."""
    user = require_commenter(access)
    with access.writing(Permission.VIEW) as log:
        comment = readable_comment(access, project_id, comment_id)
        if comment.reports.filter(reporter=user).exists():
            return
        report = CommentReport(
            comment=comment, reporter=user, reason=reason.strip(), quoted=comment.text
        )
        validate(report, constraints=False)
        _throttle(user)
        report.save()
        _record(log, actions.COMMENT_REPORTED, comment)


def moderate_comment(access: Access, *, comment_id: str, hidden: bool) -> Comment:
    """Hide or approve a comment, and delete its reports."""
    with access.writing(Permission.MANAGE) as log:
        comment = by_id(all_comments(access), comment_id)
        answered, _kinds = comment.reports.all().delete()
        if save_changes(comment, {"hidden": hidden}) or answered:
            _record(log, actions.COMMENT_HIDDEN if hidden else actions.COMMENT_APPROVED, comment)
    return comment


def erase_comments(user: User) -> None:
    """Delete an account's comments, logging it so that each event's cached pages expire."""
    for event in Event.objects.filter(pk__in=user.comments.values("event")).order_by("pk"):
        with open_log(event.chain, actor=SYSTEM) as log:
            event.comments.filter(author=user).delete()
            log.record(actions.COMMENTS_ERASED)


def readable_comment(access: Access, project_id: str, comment_id: str) -> Comment:
    require_commenter(access)
    readable = comments_on(access, projects.project(access, project_id))
    for comment in readable.filter(external_id=comment_id):
        return comment
    raise Forbidden


def own_comment(access: Access, project_id: str, comment_id: str) -> Comment:
    if (
        not require_commenter(access)
        .comments.filter(event=access.event, external_id=comment_id)
        .exists()
    ):
        raise Forbidden
    return readable_comment(access, project_id, comment_id)


def _badge(access: Access, project: Project) -> str:
    if access.manages:
        return Comment.Badge.ORGANIZER
    return Comment.Badge.TEAM if projects.is_member_or_organizer(access, project.team) else ""


def _normalize(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _throttle(user: User) -> None:
    throttle(f"comments:{user.uid}", limit=MAX_WRITES, seconds=WITHIN_SECONDS)


def _record(log: Log, action: Action, comment: Comment) -> None:
    log.record(action, project=comment.project.external_id, comment=comment.external_id)
