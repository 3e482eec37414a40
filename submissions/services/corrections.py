"""An organizer's correction of an answer. It is a new version, and no review is touched."""

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.models import max_length
from evenhand.core.times import request_time
from events.access import Access, Permission
from events.selectors import by_id
from submissions import actions
from submissions.content import answer_field, clean_content
from submissions.models import Draft, Project, ProjectVersion, Question
from submissions.models.questions import ANSWER_PREFIX
from submissions.selectors.teams import project_of

MAX_REASON = max_length(ProjectVersion, "correction")


def correct_answer(
    access: Access, *, project_id: str, question_id: str, answer: str | bool, reason: str
) -> Project:
    with access.writing(Permission.MANAGE) as log:
        project = by_id(access.event.projects.all(), project_id)
        question = by_id(access.event.questions.all(), question_id)
        key = question.key
        if question.kind == Question.Kind.FILE:
            raise Invalid({key: [_("This question is answered by uploading a file.")]})
        cleaned = clean_content({key: answer_field(question)}, {key: answer}, complete=True)
        store_correction(log, project, question_id, cleaned[key], reason)
    return project


def store_correction(
    log: Log, project: Project, question_id: str, answer: object, reason: str
) -> None:
    """Add a version with this answer, unless the latest has it already."""
    if not 0 < len(reason := reason.strip()) <= MAX_REASON:
        raise Invalid({"reason": [_("Say why, in up to %d characters.") % MAX_REASON]})
    before, key = project.latest, ANSWER_PREFIX + question_id
    version = ProjectVersion.of(
        before.content | {key: answer},
        event=project.event,
        number=before.number + 1,
        at=request_time(),
    )
    if version.content == before.content:
        return
    version.project, version.correction = project, reason
    version.save()
    project.version = version
    project.save(update_fields=["version"])
    _follow_in_draft(project, key, was=before.content.get(key))
    log.record(
        actions.ANSWER_CORRECTED,
        project=project.external_id,
        question=question_id,
        version=version.number,
        receipt=version.receipt,
        note=reason,
    )


def _follow_in_draft(project: Project, key: str, *, was: object) -> None:
    """Correct the draft too, or submitting would undo it. What the team has typed since stays."""
    if project != project_of(project.team):
        return
    for draft in Draft.objects.filter(team=project.team):
        if draft.content.get(key) == was:
            content = draft.content | {key: project.latest.content.get(key)}
            draft.content = {name: value for name, value in content.items() if value}
            draft.editors.pop(key, None)
            draft.revision += 1
        draft.is_submitted = project.is_submitted_as(draft.content)
        draft.save()
