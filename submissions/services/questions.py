from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from events.services.catalogue import Catalogue
from submissions import actions
from submissions.models import Draft, ProjectVersion, Question


class QuestionCatalogue(Catalogue[Question]):
    model = Question
    added = actions.QUESTION_ADDED
    changed = actions.QUESTION_CHANGED
    removed = actions.QUESTION_REMOVED

    def check_change(self, before: Question, after: Question) -> None:
        if after.public and not before.public and _is_answered(before):
            raise Invalid({"public": [_("Teams answered this in private. Add a new question.")]})
        if after.kind != before.kind and _is_answered(before):
            raise Invalid({"kind": [_("Teams have answered this already. Add a new question.")]})

    def check_removal(self, row: Question) -> None:
        if _is_answered(row):
            raise Conflict(_("Teams have answered this. Make it optional instead."), code="in_use")


def _is_answered(question: Question) -> bool:
    versions = ProjectVersion.objects.filter(project__event=question.event_id)
    drafts = Draft.objects.filter(team__event=question.event_id)
    return (
        versions.filter(details__has_key=question.key).exists()
        or drafts.filter(content__has_key=question.key).exists()
    )


QUESTIONS = QuestionCatalogue()
