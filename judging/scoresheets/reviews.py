"""Entries gathered into reviews. One that is repeated, partial or out of range is named."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import listed, quoted
from judging.engine import Criterion, Review
from judging.scoresheets.cells import NotAMark
from judging.scoresheets.entries import MarkCell

Meanings = Mapping[str, float | NotAMark]


def gather_reviews(
    entries: list[MarkCell],
    meanings: Meanings,
    rubric: Mapping[str, Criterion],
    repeats: str,
    findings: Findings,
) -> Iterator[Review]:
    """The complete, valid reviews."""
    by_pair = defaultdict(list)
    for entry in entries:
        if entry.criterion in rubric:
            by_pair[entry.judge, entry.project].append(entry)
    for (judge, project), given in by_pair.items():
        kept = {entry.criterion: entry for entry in given}
        if len(kept) < len(given):
            kept = _settle_repeats(given, meanings, repeats, findings)
        marks, is_valid = {}, bool(kept)
        for heading, entry in kept.items():
            criterion, mark = rubric[heading], meanings[entry.text]
            if isinstance(mark, float) and criterion.low <= mark <= criterion.high:
                marks[criterion.key] = mark
            elif mark is not NotAMark.ABSENT:
                is_valid = False
                findings.invalid(_why_invalid(entry, mark, criterion))
        if len(marks) == len(rubric):
            yield Review(judge, project, marks)
        elif is_valid:
            missing = [criterion.key for criterion in rubric.values() if criterion.key not in marks]
            findings.warnings.append(_why_partial(list(kept.values()), missing, meanings))


def _settle_repeats(
    given: list[MarkCell], meanings: Meanings, repeats: str, findings: Findings
) -> dict[str, MarkCell]:
    """The entry that counts for each criterion; none while the organizer has not chosen."""
    # A row sent in with no mark at all takes nothing back.
    marked = {entry.row for entry in given if meanings[entry.text] is not NotAMark.ABSENT}
    candidates = [entry for entry in given if entry.row in marked] or given
    first = {entry.criterion: entry for entry in reversed(candidates)}
    last = {entry.criterion: entry for entry in candidates}
    times = Counter(entry.criterion for entry in given)
    rows = sorted({entry.row for entry in given if times[entry.criterion] > 1})
    fact = _("{judge} scored {project} more than once, in rows {rows}.").format(
        **_who(given[0]), rows=", ".join(map(str, rows[:10]))
    )
    if all(meanings[entry.text] == meanings[last[entry.criterion].text] for entry in candidates):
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


def _why_invalid(entry: MarkCell, mark: float | NotAMark, criterion: Criterion) -> str:
    if mark is NotAMark.AMBIGUOUS:
        why = _("which may be a decimal or thousands: write it with a point, or with no comma")
    elif mark is NotAMark.UNREADABLE:
        why = _("which is not a number")
    else:
        why = _("which is outside {low:g} to {high:g} (--scale sets that)")
    return _("Row {row}: the review of {project} by {judge} has {text} for {name}, {why}.").format(
        **_who(entry),
        row=entry.row,
        text=quoted(entry.text),
        name=quoted(criterion.key),
        why=why.format(low=criterion.low, high=criterion.high),
    )


def _why_partial(entries: list[MarkCell], missing: list[str], meanings: Meanings) -> str:
    instead = {e.text: None for e in entries if e.text and meanings[e.text] is NotAMark.ABSENT}
    return _(
        "Row {row}: {judge} gave {project} no mark for {missing}{instead}. "
        "That is not a zero: the review is left out."
    ).format(
        **_who(entries[0]),
        row=entries[0].row,
        missing=listed(missing),
        instead=f" ({listed(instead)})" if instead else "",
    )


def _who(entry: MarkCell) -> dict[str, str]:
    title = f" ({quoted(entry.title)})" if entry.title else ""
    return {"judge": quoted(entry.judge), "project": quoted(entry.project) + title}
