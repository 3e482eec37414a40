"""Grouping of mark cells into reviews. One that is repeated, partial or out of range is named."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import listed, quoted
from judging.engine import Criterion, Review
from judging.scoresheets.cells import NotAMark
from judging.scoresheets.mark_cells import MarkCell

Meanings = Mapping[str, float | NotAMark]


def gather_reviews(
    cells: list[MarkCell],
    meanings: Meanings,
    rubric: Mapping[str, Criterion],
    repeats: str,
    findings: Findings,
    *,
    partial: bool,
) -> Iterator[Review]:
    """Yield the valid reviews that are complete, or with `partial` have any mark."""
    by_pair = defaultdict(list)
    for cell in cells:
        if cell.criterion in rubric:
            by_pair[cell.judge, cell.project].append(cell)
    findings.size = len(by_pair)
    for (judge, project), given in by_pair.items():
        kept = {cell.criterion: cell for cell in given}
        if len(kept) < len(given):
            kept = _settle_repeats(given, meanings, repeats, findings)
        marks, is_valid = {}, bool(kept)
        for heading, cell in kept.items():
            criterion, mark = rubric[heading], meanings[cell.text]
            if isinstance(mark, float) and criterion.low <= mark <= criterion.high:
                marks[criterion.key] = mark
            elif mark is not NotAMark.ABSENT:
                is_valid = False
                findings.invalid(_invalid_message(cell, mark, criterion))
        if len(marks) == len(rubric) or (partial and marks and is_valid):
            yield Review(judge, project, marks)
        elif is_valid:
            missing = [criterion.key for criterion in rubric.values() if criterion.key not in marks]
            findings.warnings.append(_partial_message(list(kept.values()), missing, meanings))


def _settle_repeats(
    given: list[MarkCell], meanings: Meanings, repeats: str, findings: Findings
) -> dict[str, MarkCell]:
    """Return the cell that counts for each criterion; none while the organizer has not chosen."""
    # A row sent in with no mark at all takes nothing back.
    marked = {cell.row for cell in given if meanings[cell.text] is not NotAMark.ABSENT}
    candidates = [cell for cell in given if cell.row in marked] or given
    first = {cell.criterion: cell for cell in reversed(candidates)}
    last = {cell.criterion: cell for cell in candidates}
    times = Counter(cell.criterion for cell in given)
    rows = sorted({cell.row for cell in given if times[cell.criterion] > 1})
    fact = _("{judge} scored {project} more than once, in rows {rows}.").format(
        **_quoted_names(given[0]), rows=", ".join(map(str, rows[:10]))
    )
    if all(meanings[cell.text] == meanings[last[cell.criterion].text] for cell in candidates):
        findings.warnings.append(_("{fact} No mark differs, so it counts once.").format(fact=fact))
        return last
    if repeats == "first":
        findings.warnings.append(_("{fact} The first counts.").format(fact=fact))
        return first
    if repeats == "last":
        findings.warnings.append(_("{fact} The last counts.").format(fact=fact))
        return last
    advice = _("{fact} Choose with --repeats first or --repeats last.")
    findings.problems.append(advice.format(fact=fact))
    return {}


def _invalid_message(cell: MarkCell, mark: float | NotAMark, criterion: Criterion) -> str:
    if mark is NotAMark.AMBIGUOUS:
        why = _("which may be a decimal or thousands: write it with a point, or with no comma")
    elif mark is NotAMark.UNREADABLE:
        why = _("which is not a number")
    else:
        why = _("which is outside {low:g} to {high:g} (--scale sets that)")
    return _("Row {row}: the review of {project} by {judge} has {text} for {name}, {why}.").format(
        **_quoted_names(cell),
        row=cell.row,
        text=quoted(cell.text),
        name=quoted(criterion.key),
        why=why.format(low=criterion.low, high=criterion.high),
    )


def _partial_message(cells: list[MarkCell], missing: list[str], meanings: Meanings) -> str:
    instead = {e.text: None for e in cells if e.text and meanings[e.text] is NotAMark.ABSENT}
    return _(
        "Row {row}: {judge} gave {project} no mark for {missing}{instead}. "
        "That is not a zero: the review is left out."
    ).format(
        **_quoted_names(cells[0]),
        row=cells[0].row,
        missing=listed(missing),
        instead=f" ({listed(instead)})" if instead else "",
    )


def _quoted_names(cell: MarkCell) -> dict[str, str]:
    title = f" ({quoted(cell.title)})" if cell.title else ""
    return {"judge": quoted(cell.judge), "project": quoted(cell.project) + title}
