"""Fits one imported review to the rubric of its round."""

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import Batch, ImportedReview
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
        if not (text := next(filter(None, map(row.other_cells.get, _headings(item))), "")):
            continue
        if item.is_mark:
            marks[item.key] = _mark(item, text)
        else:
            answers[item.key] = _answer(item, text)
    return marks, answers


def without_an_item(batch: Batch, target: TargetRound) -> list[str]:
    """Return the export's filled columns that nothing in the round's rubric takes."""
    filled = {heading for review in batch.reviews for heading in review.other_cells}
    untaken = filled.difference(*map(_headings, target.uncounted))
    return [heading for heading in batch.uncounted if fold(heading) in untaken]


def _headings(item: Criterion) -> list[str]:
    # The export adds "mark" to a heading that one of its own columns has.
    return [fold(name) for name in (f"{item.heading} mark", item.heading, item.label)]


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
