from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Invalid
from evenhand.core.models import save_changes, validate
from events.access import Access, May
from events.grants import sync_grants
from events.models import Event, Role
from judging import actions
from judging.models import Amendment, Criterion, Round, Rubric
from judging.selectors import rounds

FIRST_ROUND = "main"


def create_first_round(event: Event, criteria: Sequence[Criterion] = (), **settings: Any) -> Round:
    """Part of creating an event, inside that transaction."""
    criteria = criteria or [
        Criterion("impact", _("Impact"), _("Does it solve a problem that somebody really has?")),
        Criterion("execution", _("Execution"), _("Does it work, and is it well made?")),
        Criterion("originality", _("Originality"), _("Is the idea or the approach new?")),
    ]
    rubric = Rubric.objects.create(definition=[asdict(criterion) for criterion in criteria])
    settings = {"name": _("Judging"), **settings}
    return Round.objects.create(event=event, external_id=FIRST_ROUND, rubric=rubric, **settings)


def require_unpublished(round: Round) -> None:
    if round.published_at:
        raise Closed(
            _("The results are published, so nothing in this round can change until it reopens."),
            code="results_published",
        )


def editable_round(access: Access, round_id: str) -> Round:
    access.require(May.MANAGE)
    round = rounds.round(access, round_id)
    require_unpublished(round)
    return round


@contextmanager
def changing(access: Access, round_id: str) -> Iterator[tuple[Log, Round]]:
    """An organizer's audited change to a round that is not published."""
    with access.writing(May.MANAGE) as log:
        yield log, editable_round(access, round_id)


def update_round(
    access: Access, *, round_id: str, changes: Mapping[str, Any], reason: str = ""
) -> Round:
    with changing(access, round_id) as (log, round):
        declared = _declared(round)
        changed = save_changes(round, {k: v for k, v in changes.items() if k != "judges"})
        if "judges" in changes and _pick_judges(round, changes["judges"]):
            changed.append("judges")
        for kind, after in _declared(round).items():
            if after != declared[kind]:
                amend(round, kind, before=declared[kind], after=after, reason=reason)
        if {"judges", "all_judges"} & set(changed):
            sync_grants(access.event)
        if changed:
            log.record(actions.ROUND_CHANGED, round=round_id, fields=changed, note=reason)
    return round


def amend(round: Round, kind: str, *, before: str = "", after: str = "", reason: str) -> None:
    """Rules are free to change until the first mark. After that, the public is told why."""
    if not round.reviews.started().exists():
        return
    if not reason.strip():
        message = _("Scoring has begun, so this change needs a reason. The results will show it.")
        raise Invalid({"reason": [message]})
    amendment = Amendment(round=round, kind=kind, before=before, after=after, reason=reason)
    validate(amendment)
    amendment.save()


def _declared(round: Round) -> dict[str, str]:
    return {Amendment.Kind.METHOD: round.method, Amendment.Kind.DUPLICATES: round.duplicates}


def _pick_judges(round: Round, judge_ids: Sequence[str]) -> bool:
    judges = round.event.people.filter(role=Role.JUDGE, external_id__in=judge_ids)
    if unknown := sorted(set(judge_ids) - {judge.external_id for judge in judges}):
        raise Invalid({"judges": [_("This event has no judge %s.") % name for name in unknown]})
    differs = set(judges) != set(round.judges.all())
    round.judges.set(judges)
    return differs
