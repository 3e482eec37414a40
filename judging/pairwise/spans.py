"""Ranking without the comparisons of a span of time, and counting them again."""

from datetime import datetime

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from events.access import Access
from events.models import Role
from events.selectors import by_id
from judging.models import ExcludedSpan
from judging.modes import require_pairwise
from judging.pairwise import actions
from judging.services.rounds import changing_round


def exclude_span(
    access: Access,
    *,
    round_id: str,
    starts_at: datetime,
    ends_at: datetime,
    judge_id: str | None = None,
    reason: str,
) -> ExcludedSpan:
    """Exclude one judge's or everybody's comparisons in a span, those that arrive later too."""
    with changing_round(access, round_id) as (log, round):
        require_pairwise(round)
        judges = access.event.people.filter(role=Role.JUDGE)
        judge = judges.filter(external_id=judge_id).first() if judge_id else None
        if judge_id and judge is None:
            raise Invalid({"judge": [_("This event has no such id.")]})
        target = {"judge": judge, "starts_at": starts_at, "ends_at": ends_at}
        span = ExcludedSpan(event=access.event, round=round, reason=reason.strip(), **target)
        validate(span, constraints=False)
        if existing := round.excluded_spans.filter(**target).first():
            return existing
        span.save()
        log.record(actions.SPAN_EXCLUDED, note=reason, **_about(span))
    return span


def restore_span(access: Access, *, round_id: str, span_id: str) -> None:
    with changing_round(access, round_id) as (log, round):
        span = by_id(round.excluded_spans.all(), span_id)
        span.delete()
        log.record(actions.SPAN_RESTORED, **_about(span))


def _about(span: ExcludedSpan) -> dict[str, str]:
    return {
        "round": span.round.external_id,
        "starts_at": span.starts_at.isoformat(timespec="seconds"),
        "ends_at": span.ends_at.isoformat(timespec="seconds"),
        **({"person": span.judge.external_id} if span.judge else {}),
    }
