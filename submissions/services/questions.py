from collections import defaultdict
from difflib import SequenceMatcher, get_close_matches
from itertools import chain

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import save_changes
from events.access import Access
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


def _follow_choices(
    access: Access, log: Log, before: Question | None, after: Question | None
) -> None:
    """Let answers follow a choice that is reworded in its place, and warn of each that changes."""
    if not (before and after and before.kind == after.kind == Question.Kind.CHOICE):
        return
    if before.options == after.options:
        return
    gone = [choice for choice in before.options if choice not in after.options]
    reworded: dict[str, str] = {}
    for _tag, i, j, k, m in SequenceMatcher(None, before.options, after.options).get_opcodes():
        old = [choice for choice in before.options[i:j] if choice in gone]
        new = [choice for choice in after.options[k:m] if choice not in before.options]
        reworded |= _paired(old, new)
    picked = _teams_by_answer(before)
    for choice in filter(picked.__contains__, gone):
        message = (
            _("“%(old)s” becomes “%(new)s” in the answers of teams: %(count)d.")
            if choice in reworded
            else _("“%(old)s” goes. Teams that keep it only until they submit again: %(count)d.")
        )
        access.warn(
            message % {"old": choice, "new": reworded.get(choice), "count": len(picked[choice])}
        )
    earlier = {first: reworded.get(last, last) for first, last in before.reworded.items()}
    kept = {old: new for old, new in (earlier | reworded).items() if old not in after.options}
    save_changes(after, {"reworded": kept})


def _paired(old: list[str], new: list[str]) -> dict[str, str]:
    """Pair lines by their place if they are as many, and otherwise each with the likest."""
    if len(old) == len(new):
        return dict(zip(old, new, strict=True))
    return {choice: like for choice in old for like in get_close_matches(choice, new, n=1)}


def _teams_by_answer(question: Question) -> dict[str, set[int]]:
    projects = question.event.projects.values_list("team", "version__details")
    drafts = Draft.objects.filter(team__event=question.event_id).values_list("team", "content")
    teams = defaultdict(set)
    for team, content in chain(projects.iterator(), drafts.iterator()):
        teams[question.as_worded_now(content.get(question.key))].add(team)
    return teams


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
    follow=_follow_choices,
)
