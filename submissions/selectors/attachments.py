"""Who may open a file that answers a question."""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evenhand.core.documents import extension_of
from evenhand.core.errors import Hidden
from events.access import Access, Permission
from submissions.models import Attachment, Content, Project, ProjectVersion, Question, Team
from submissions.models.attachments import SHA256
from submissions.models.questions import ANSWER_PREFIX
from submissions.selectors import projects

# Only judging knows whom a judge reaches, so it adds its rules when it loads. Each is given the
# pass in the file's address, and says whether the viewer judges the project now.
JUDGES_PROJECT: list[Callable[[Access, Project, str], bool]] = []


def hashes_in(*contents: Content) -> set[str]:
    """Return the answers that could name a file."""
    return {
        answer
        for content in contents
        for name, answer in content.items()
        if name.startswith(ANSWER_PREFIX) and isinstance(answer, str) and SHA256.match(answer)
    }


def by_hash(access: Access, team: Team, *contents: Content) -> dict[str, Attachment]:
    """Return the files of a team's draft or versions, for a viewer who is shown those."""
    if not (hashes := hashes_in(*contents)):
        return {}
    rows = team.attachments.filter(sha256__in=hashes)
    return {row.sha256: _named_for(access, team, row) for row in rows}


def attachment(access: Access, sha256: str, file_pass: str = "") -> Attachment:
    """Return a file, if the viewer may read an answer that holds it."""
    access.require(Permission.VIEW)
    # Several teams may have sent the same file, such as a form that they did not fill in.
    copies = access.event.attachments.filter(sha256=sha256).select_related("team")
    if access.enters and (own := copies.filter(team__members=access.person).first()):
        return own
    for team in _teams_read(access, copies, sha256, file_pass):
        row = copies.get(team=team)
        return _named_for(access, row.team, row)
    raise Hidden


def _teams_read(
    access: Access, copies: QuerySet[Attachment], sha256: str, file_pass: str
) -> Iterator[int]:
    """Yield the teams in whose submitted answers the viewer finds the file."""
    questions = list(access.event.questions.filter(kind=Question.Kind.FILE))
    entries = access.event.projects.filter(team__in=copies.values("team")).order_by("pk")
    if access.manages:
        versions = ProjectVersion.objects.filter(project__in=entries)
        for team, details in versions.values_list("project__team", "details"):
            if any(details.get(question.key) == sha256 for question in questions):
                yield team
    for project in entries.submitted().select_related("version"):
        asked = [q for q in questions if project.latest.details.get(q.key) == sha256]
        is_shown = projects.sees_gallery(access) and any(question.public for question in asked)
        if is_shown or (asked and any(rule(access, project, file_pass) for rule in JUDGES_PROJECT)):
            yield project.team_id


def _named_for(access: Access, team: Team, row: Attachment) -> Attachment:
    """Under blind judging, take away the file's name, as that is often its author's."""
    if projects.hides_teams(access) and not projects.is_member_or_organizer(access, team):
        row.name = _("file") + extension_of(row.name)
    return row
