"""Fits one imported review to the rubric of its round."""

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedReview
from evenhand.imports.planning.rounds import TargetRound
from judging.models import Criterion
from judging.models.criteria import plain_number
from judging.scoresheets.cells import read_marks
from judging.services.reviews import MAX_COMMENT


class OffTheRubric(Exception):
    """Its text ends the sentence "The review has …"."""


def read_review(
    row: ImportedReview, target: TargetRound
) -> tuple[dict[str, float], dict[str, str]]:
    """Return the marks and the answers, by the round's keys."""
    marks, answers = {}, {}
    for key, mark in row.marks.items():
        criterion = target.criteria[key]
        _require_on_scale(criterion, mark)
        is_turned = key in target.turned
        marks[criterion.key] = plain_number(sum(criterion.ends) - mark) if is_turned else mark
    for item in target.uncounted:
        # The export adds "mark" to a heading that one of its own columns has.
        names = map(fold, (f"{item.heading} mark", item.heading, item.label))
        if not (text := next(filter(None, map(row.other_cells.get, names)), "")):
            continue
        if item.is_mark:
            marks[item.key] = _mark(item, text)
        else:
            answers[item.key] = _answer(item, text)
    return marks, answers


def _require_on_scale(criterion: Criterion, mark: float) -> None:
    if not criterion.low <= mark <= criterion.high:
        problem = _("{mark:g} for {label}, which is outside {low} to {high}")
        raise OffTheRubric(problem.format(mark=mark, **vars(criterion)))


def _mark(criterion: Criterion, text: str) -> float:
    if not isinstance(mark := read_marks({text})[text], float):
        problem = _("{text} for {label}, which is not a number")
        raise OffTheRubric(problem.format(text=quoted(text), label=criterion.label))
    _require_on_scale(criterion, mark)
    return plain_number(mark)


def _answer(question: Criterion, text: str) -> str:
    answer = question.answer_meant(text)
    if question.options and answer not in question.options:
        problem = _("{text} for {label}, which is none of {options}")
        said = {"text": quoted(text), "label": question.label, "options": listed(question.options)}
        raise OffTheRubric(problem.format(**said))
    return answer[:MAX_COMMENT]
