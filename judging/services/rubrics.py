from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.text import slugify
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.snapshot import snapshot
from events.access import Access
from judging import actions
from judging.inputs import Inputs, ranking_of
from judging.models import Amendment, Criterion, Round, Rubric
from judging.models.criteria import LARGEST_MARK
from judging.modes import gather_inputs, require_rubric
from judging.services.rounds import amend, changing_round, editable_round, require_no_meeting

MAX_CRITERIA = 50
MAX_CHOICES = 30


def revise_rubric(
    access: Access,
    *,
    round_id: str,
    criteria: Sequence[Mapping[str, Any]],
    points: bool | None = None,
    based_on: int | None = None,
    reason: str = "",
) -> Rubric:
    """Make a new version. A criterion keeps its marks by keeping its `key`; none are deleted.

    Unless `points` is given, the marks are averaged or added up as they were.
    """
    editable_round(access, round_id)
    _require_few(criteria)  # Before the lock, which a long list would hold.
    with changing_round(access, round_id) as (log, round):
        require_rubric(round)
        require_no_meeting(round)
        old = round.rubric
        new = _revised(old, criteria, points)
        if (new.items, new.points) == (old.items, old.points):
            return old
        if based_on not in (None, old.number):
            raise Conflict(
                _("Somebody else has changed the rubric meanwhile. Reload to see their version."),
                code="stale_version",
            )
        _validate(new, round)
        new.previous, new.number = old, old.number + 1
        new.save()
        round.rubric = new
        round.save(update_fields=["rubric"])
        if after := _public_change(old, round.rubric):
            amend(round, Amendment.Kind.WEIGHTS, before=str(old), after=after, reason=reason)
        log.record(actions.RUBRIC_CHANGED, round=round_id, version=old.number + 1, note=reason)
    return round.rubric


def preview_rubric(
    access: Access,
    progress: Progress = no_progress,
    *,
    round_id: str,
    criteria: Sequence[Mapping[str, Any]],
    points: bool | None = None,
) -> dict[str, Any]:
    """Return what the change would do to the leading places and the reviews, unsaved."""
    round = editable_round(access, round_id)
    revised, steps = require_valid_rubric(round, criteria, points), StepCounter(progress, 3)
    with snapshot():
        before = gather_inputs(round)
        submitted = round.reviews.submitted().filter(project__in=round.projects()).not_excluded()
        given = submitted.rows_with_marks()
        round.rubric = revised
        after = gather_inputs(round)
    old, new = (_places(inputs, steps) for inputs in (before, after))
    shown = max(2 * before["top"], 10)
    titles = {project["id"]: project["title"] for project in before["projects"]}
    return {
        "sent_back": sum(not revised.is_met_by(marks) for [marks] in given),
        "no_longer_counted": len(before["reviews"]) - len(after["reviews"]),
        "places": [
            {"id": project, "title": titles[str(project)], "before": old[project], "after": rank}
            for project, rank in new.items()
            if any(place and place <= shown for place in (rank, old[project]))
        ],
    }


def require_valid_rubric(
    round: Round, criteria: Sequence[Mapping[str, Any]], points: bool | None
) -> Rubric:
    """Return the rubric that would replace the round's, unsaved."""
    require_rubric(round)
    _require_few(criteria)
    revised = _revised(round.rubric, criteria, points)
    _validate(revised, round)
    return revised


def rubric_problems(rubric: Rubric) -> Iterator[str]:
    """Yield whatever would keep judges from using the rubric, or the engine from scoring it."""
    for item in rubric.items:
        if item.weight != 0 and not 0.001 <= item.weight <= 1000:
            yield _("%s: the weight has to be 0, or between 0.001 and 1000.") % item.label
        if not item.hundredths:
            yield _(
                "%(label)s: marks have to run upwards in whole steps, with at most two decimals, "
                "and within ±%(largest)s."
            ) % {"label": item.label, "largest": f"{LARGEST_MARK:,}"}
        if item.kind == "choice" and not 2 <= len(item.options) <= MAX_CHOICES:
            yield _("%s: list between 2 and %d choices, one on each line.") % (
                item.label,
                MAX_CHOICES,
            )
        if rubric.points and item.counts and item.lower_is_better:
            yield _(
                "%s: more points are always better. For a penalty, let its marks run from a "
                "negative number to 0."
            ) % (item.label)
    if not rubric.counted:
        yield _("At least one criterion has to be a mark with a weight above 0.")


def _places(inputs: Inputs, steps: StepCounter) -> dict[Any, int | None]:
    steps.advance()
    ranking = ranking_of(inputs)
    places = {project: place for place, project in enumerate(ranking.ranked, start=1)}
    return {**places, **dict.fromkeys(ranking.unranked)}


def _require_few(criteria: Sequence[object]) -> None:
    if not 1 <= len(criteria) <= MAX_CRITERIA:
        message = _("A rubric has between 1 and %d criteria.") % MAX_CRITERIA
        raise Invalid({NON_FIELD_ERRORS: [message]})


def _validate(rubric: Rubric, round: Round) -> None:
    if problems := [*rubric_problems(rubric), *_problems(rubric.items, round)]:
        raise Invalid({NON_FIELD_ERRORS: problems})


def _revised(old: Rubric, criteria: Sequence[Mapping[str, Any]], points: bool | None) -> Rubric:
    items = list(_with_keys(criteria, old))
    return Rubric.of(items, points=old.points if points is None else points)


def _with_keys(criteria: Sequence[Mapping[str, Any]], rubric: Rubric) -> Iterator[Criterion]:
    by_label = {item.label: item.key for item in rubric.items}
    # A new criterion must not inherit the marks of one that was removed.
    taken = {*rubric.all_items, *(fields.get("key") for fields in criteria)}
    for fields in criteria:
        item = Criterion(
            **{**fields, "key": fields.get("key") or by_label.get(fields["label"], "")}
        )
        if not item.key or _asks_anew(item, rubric.all_items.get(item.key, item)):
            stem = slugify(item.label)[:40] or "criterion"
            options = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
            item = replace(item, key=next(option for option in options if option not in taken))
            taken.add(item.key)
        yield item


def _asks_anew(item: Criterion, was: Criterion) -> bool:
    """Return whether earlier answers must stay behind: none for the panel may reach a team."""
    return item.kind != was.kind or (not item.is_mark and item.for_team and not was.for_team)


def _problems(items: Sequence[Criterion], round: Round) -> Iterator[str]:
    if any(len({getattr(c, name) for c in items}) < len(items) for name in ("key", "label")):
        yield _("Each criterion needs a name of its own.")
    for criterion in (item for item in items if item.is_mark and item.hundredths):
        lines = [line for line in criterion.levels.splitlines() if line.strip()]
        if len(lines) != sum(map(criterion.has_mark, criterion.meanings)):
            yield (
                _("%s: describe one of its marks on each line, as in “5: Superb”.")
                % criterion.label
            )
        rescaled = round.rubric.all_items.get(criterion.key, criterion).ends != criterion.ends
        if rescaled and round.reviews.filter(marks__has_key=criterion.key).exists():
            yield _(
                "%s already has marks, which would change their meaning on another scale. "
                "Add a criterion with a new name instead."
            ) % (criterion.label)


def _public_change(old: Rubric, new: Rubric) -> str:
    """Describe the new rubric, if the marks already given would weigh or mean something else."""
    reworded = [
        criterion.label
        for criterion in new.counted
        for was in [old.all_items.get(criterion.key, criterion)]
        if _guidance(was) != _guidance(criterion)
    ]
    if reworded:
        message = _("%(rubric)s, with new guidance on %(criteria)s")
        return message % {"rubric": new, "criteria": ", ".join(reworded)}
    return str(new) if (_weights(new), new.points) != (_weights(old), old.points) else ""


def _guidance(criterion: Criterion) -> tuple[object, ...]:
    return criterion.description, criterion.meanings, criterion.step


def _weights(rubric: Rubric) -> set[tuple[object, ...]]:
    return {(c.key, c.label, c.lower_is_better, f"{share:.6f}") for c, share in rubric.shares}
