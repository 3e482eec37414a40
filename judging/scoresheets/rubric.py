"""The scale and weight of each criterion: as chosen, else as headed, else as the marks lie."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import listed, quoted
from judging.engine import Criterion
from judging.scoresheets.cells import LARGEST_MARK
from judging.scoresheets.columns import ScoreColumns
from judging.scoresheets.headings import RANGE, read_heading
from judging.scoresheets.options import ReadOptions, parse_per_criterion
from judging.services.rubrics import MAX_CRITERIA

USUAL_CEILINGS = (5, 10, 25, 100)
Scale = tuple[float, float]


def read_rubric(
    marks: Mapping[str, Sequence[float]],
    found: ScoreColumns,
    options: ReadOptions,
    findings: Findings,
) -> dict[str, Criterion]:
    """Return each heading's criterion, given the marks under it. Weight 0 leaves one out."""
    if len(marks) > MAX_CRITERIA:
        problem = _("{count} criteria is over the limit of {limit}. Check --criterion or --scores.")
        raise BadFile([problem.format(count=len(marks), limit=MAX_CRITERIA)])
    parsed = [read_heading(heading) for heading in marks]
    keys = [heading.name for heading in parsed]
    if len(set(keys)) < len(keys):
        keys = list(marks)
    headed = {key: heading.weight for key, heading in zip(keys, parsed, strict=True)}
    weights = read_weights(options.weights, headed, findings.warnings)
    declared = {key: h.scale for key, h in zip(keys, parsed, strict=True) if h.scale} | {
        key: _scale(text)
        for key, text in parse_per_criterion(options.scale, keys, "--scale").items()
    }
    counted = {key: heading for key, heading in zip(keys, marks, strict=True) if weights[key]}
    if undeclared := {key: marks[counted[key]] for key in counted if key not in declared}:
        declared |= dict.fromkeys(undeclared, _shared_scale(undeclared, declared, findings))
    shares = [found.formula.get(heading, 0) for heading in marks]
    if not (options.weights or any(headed.values())) and 0 < 1.05 * min(shares) < max(shares):
        # The engine first maps each criterion onto one scale, which the sheet's formula does not.
        spans = [s * (declared[k][1] - declared[k][0]) for k, s in zip(keys, shares, strict=True)]
        weights = {
            k: round(100 * span / sum(spans), 1) for k, span in zip(keys, spans, strict=True)
        }
        findings.warnings.append(_("The criteria are weighed as the sheet weighs them."))
    return {
        heading: Criterion(key, weights[key], *declared[key]) for key, heading in counted.items()
    }


def read_weights(
    text: str, headed: Mapping[str, float | None], warnings: list[str]
) -> dict[str, float]:
    """Return each criterion's weight. `headed` has the percentage in its heading, if any."""
    chosen = parse_per_criterion(text, list(headed), "--weights")
    weights = {key: share for key, share in headed.items() if share is not None and share >= 0}
    weights |= {key: _weight(value) for key, value in chosen.items()}
    if any(weights.values()) and (unnamed := [key for key in headed if key not in weights]):
        warning = _("No weight is given for {names}, so each weighs 1. Set them with --weights.")
        warnings.append(warning.format(names=listed(unnamed)))
    weights = {key: weights.get(key, 1.0) for key in headed}
    if not any(weights.values()):
        raise BadFile([_("--weights: at least one criterion has to weigh more than 0.")])
    return weights


def describe_rubric(criteria: Sequence[Criterion], *, points: bool = False) -> str:
    total = sum(criterion.pull(points=points) for criterion in criteria)
    each = _("{name} from {c.low:g} to {c.high:g}, where {best:g} is best, weighing {share:.0%}")
    parts = (
        each.format(
            name=quoted(c.key),
            c=c,
            best=c.low if c.lower_is_better else c.high,
            share=c.pull(points=points) / total,
        )
        for c in criteria
    )
    return _("Criteria: {criteria}").format(criteria="; ".join(parts))


def _weight(text: str) -> float:
    try:
        weight = float(text.removesuffix("%"))
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= LARGEST_MARK:
        problem = _("--weights: {value} is not a weight. Write them as impact=2,design=1.5.")
        raise BadFile([problem.format(value=quoted(text))])
    return weight


def _scale(text: str) -> Scale:
    low, high = map(float, bounds.groups() if (bounds := RANGE.fullmatch(text)) else (0, 0))
    if not -LARGEST_MARK <= low < high <= LARGEST_MARK:
        problem = _("--scale: {value} is not a scale. Write it as 1-5, or as 1-5,impact=1-10.")
        raise BadFile([problem.format(value=quoted(text))])
    return low, high


def _shared_scale(
    undeclared: Mapping[str, Sequence[float]], declared: Mapping[str, Scale], findings: Findings
) -> Scale:
    """Return one scale for all that declare none, so that their marks are averaged as typed."""
    if len(scales := set(declared.values())) == 1:
        return scales.pop()
    if scales:
        problem = _("The criteria differ in scale, and {names} has none. Give it with --scale.")
        raise BadFile([problem.format(names=listed(undeclared))])
    highest = [max(marks) for marks in undeclared.values() if marks] or [1]
    if len({bisect_left(USUAL_CEILINGS, mark) for mark in highest}) > 1:
        findings.warnings.append(
            _(
                "The highest mark is {least:g} on one criterion and {most:g} on another. They are "
                "averaged as they stand; if their scales differ, give them with --scale."
            ).format(least=min(highest), most=max(highest))
        )
    for key, marks in undeclared.items():
        if strays := _outliers(marks):
            warning = _(
                "{values} under {name} is far from the other marks, and counts as it stands. "
                "Give the scale with --scale to have such marks found and left out."
            )
            values = listed(f"{mark:g}" for mark in strays)
            findings.warnings.append(warning.format(values=values, name=quoted(key)))
    low = math.floor(min([1, *(min(marks) for marks in undeclared.values() if marks)]))
    return low, max(math.ceil(max(highest)), low + 1)


def _outliers(marks: Sequence[float]) -> list[float]:
    """Return the marks that are far from the rest, such as 44 typed for 4."""
    ordered, trimmed = sorted(marks), 1 + len(marks) // 20
    if len(ordered) < 5:
        return []
    low, high = ordered[trimmed], ordered[-1 - trimmed]
    margin = max(2 * (high - low), abs(high), 5)
    return sorted({mark for mark in ordered if not low - margin <= mark <= high + margin})
