from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from events.services.catalogue import Catalogue
from submissions import actions
from submissions.models import Draft, ProjectVersion, Question


def _guard_answers(before: Question, after: Question | None) -> None:
    if after is None:
        if _is_answered(before):
            raise Conflict(_("Teams have answered this. Make it optional instead."), code="in_use")
    elif after.public and not before.public and _is_answered(before):
        raise Invalid({"public": [_("Teams answered this in private. Add a new question.")]})
    elif after.kind != before.kind and _is_answered(before):
        raise Invalid({"kind": [_("Teams have answered this already. Add a new question.")]})


def _is_answered(question: Question) -> bool:
    versions = ProjectVersion.objects.filter(project__event=question.event_id)
    drafts = Draft.objects.filter(team__event=question.event_id)
    return (
        versions.filter(details__has_key=question.key).exists()
        or drafts.filter(content__has_key=question.key).exists()
    )


QUESTIONS = Catalogue(
    Question.objects.all(),
    actions.QUESTION_ADDED,
    actions.QUESTION_CHANGED,
    actions.QUESTION_REMOVED,
    guards=[_guard_answers],
)
