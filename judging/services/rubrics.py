from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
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
from judging.modes import gather_inputs, require_rubric
from judging.services.rounds import amend, changing_round, editable_round, require_no_meeting

MAX_CRITERIA = 50
MAX_STEPS = 100


def revise_rubric(
    access: Access,
    *,
    round_id: str,
    criteria: Sequence[Mapping[str, Any]],
    based_on: int | None = None,
    reason: str = "",
) -> Rubric:
    """Make a new version. A criterion keeps its marks by keeping its `key`; none are deleted."""
    editable_round(access, round_id)
    _require_few(criteria)  # Before the lock, which a long list would hold.
    with changing_round(access, round_id) as (log, round):
        require_rubric(round)
        require_no_meeting(round)
        old = round.rubric
        revised = list(_with_keys(criteria, old))
        if revised == old.criteria:
            return old
        if based_on not in (None, old.number):
            raise Conflict(
                _("Somebody else has changed the rubric meanwhile. Reload to see their version."),
                code="stale_version",
            )
        _validate_criteria(revised, round)
        definition = [asdict(criterion) for criterion in revised]
        round.rubric = Rubric.objects.create(
            previous=old, number=old.number + 1, definition=definition
        )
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
) -> dict[str, Any]:
    """Return what the change would do to the leading places and the reviews, unsaved."""
    round = editable_round(access, round_id)
    revised, steps = require_valid_criteria(round, criteria), StepCounter(progress, 3)
    with snapshot():
        before = gather_inputs(round)
        round.rubric = Rubric(definition=[asdict(criterion) for criterion in revised])
        after = gather_inputs(round)
    old, new = (_places(inputs, steps) for inputs in (before, after))
    shown = max(2 * before["top"], 10)
    titles = {project["id"]: project["title"] for project in before["projects"]}
    return {
        "sent_back": sum(not round.rubric.is_met_by(marks) for *_ids, marks in before["reviews"]),
        "no_longer_counted": len(before["reviews"]) - len(after["reviews"]),
        "places": [
            {"id": project, "title": titles[str(project)], "before": old[project], "after": rank}
            for project, rank in new.items()
            if any(place and place <= shown for place in (rank, old[project]))
        ],
    }


def require_valid_criteria(round: Round, criteria: Sequence[Mapping[str, Any]]) -> list[Criterion]:
    require_rubric(round)
    _require_few(criteria)
    revised = list(_with_keys(criteria, round.rubric))
    _validate_criteria(revised, round)
    return revised


def _places(inputs: Inputs, steps: StepCounter) -> dict[Any, int | None]:
    steps.advance()
    ranking = ranking_of(inputs)
    places = {project: place for place, project in enumerate(ranking.ranked, start=1)}
    return {**places, **dict.fromkeys(ranking.unranked)}


def _require_few(criteria: Sequence[object]) -> None:
    if not 1 <= len(criteria) <= MAX_CRITERIA:
        message = _("A rubric has between 1 and %d criteria.") % MAX_CRITERIA
        raise Invalid({NON_FIELD_ERRORS: [message]})


def _validate_criteria(criteria: Sequence[Criterion], round: Round) -> None:
    if problems := list(_problems(criteria, round)):
        raise Invalid({NON_FIELD_ERRORS: problems})


def _with_keys(criteria: Sequence[Mapping[str, Any]], rubric: Rubric) -> Iterator[Criterion]:
    by_label = {criterion.label: criterion.key for criterion in rubric.criteria}
    # A new criterion must not inherit the marks of one that was removed.
    taken = {*_earlier_criteria(rubric), *(fields.get("key") for fields in criteria)}
    for fields in criteria:
        key = fields.get("key") or by_label.get(fields["label"])
        if not key:
            stem = slugify(fields["label"])[:40] or "criterion"
            options = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
            key = next(option for option in options if option not in taken)
            taken.add(key)
        yield Criterion(**{**fields, "key": key})


def _earlier_criteria(rubric: Rubric) -> dict[str, Criterion]:
    """Return every criterion up to this version, as it last was."""
    return {c.key: c for version in reversed(list(rubric.history())) for c in version.criteria}


def _problems(criteria: Sequence[Criterion], round: Round) -> Iterator[str]:
    if any(len({getattr(c, name) for c in criteria}) < len(criteria) for name in ("key", "label")):
        yield _("Each criterion needs a name of its own.")
    earlier = _earlier_criteria(round.rubric)
    for criterion in criteria:
        if not 0.001 <= criterion.weight <= 1000:
            yield _("%s: the weight has to be between 0.001 and 1000.") % criterion.label
        if not 0 <= criterion.low < criterion.high <= MAX_STEPS:
            yield _("%s: marks have to run upwards, within 0 to 100.") % criterion.label
        lines = [line for line in criterion.levels.splitlines() if line.strip()]
        # No set of the marks: a scale that is being refused may have billions.
        if len(lines) != sum(mark in criterion.marks for mark in criterion.meanings):
            yield (
                _("%s: describe one of its marks on each line, as in “5: Superb”.")
                % criterion.label
            )
        rescaled = earlier.get(criterion.key, criterion).marks != criterion.marks
        if rescaled and round.reviews.filter(marks__has_key=criterion.key).exists():
            yield _(
                "%s already has marks, which would change their meaning on another scale. "
                "Add a criterion with a new name instead."
            ) % (criterion.label)


def _public_change(old: Rubric, new: Rubric) -> str:
    """Describe the new rubric, if the marks already given would weigh or mean something else."""
    earlier = _earlier_criteria(old)
    reworded = [
        criterion.label
        for criterion in new.criteria
        for was in [earlier.get(criterion.key, criterion)]
        if (was.description, was.meanings) != (criterion.description, criterion.meanings)
    ]
    if reworded:
        message = _("%(rubric)s, with new guidance on %(criteria)s")
        return message % {"rubric": new, "criteria": ", ".join(reworded)}
    return str(new) if _weights(new) != _weights(old) else ""


def _weights(rubric: Rubric) -> set[tuple[str, str, str]]:
    return {(criterion.key, criterion.label, f"{share:.6f}") for criterion, share in rubric.shares}
