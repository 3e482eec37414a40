from django.utils.translation import gettext as _

from audit.actions import Action
from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from events.access import Access
from events.selectors import by_id
from judging import actions
from judging.models import Exclusion
from judging.selectors.rounds import exclusions
from judging.services.rounds import changing


def exclude(
    access: Access, *, round_id: str, judge_id: str, project_id: str | None = None, reason: str
) -> Exclusion:
    """Rank without one review or, with no project named, without any of the judge's."""
    with changing(access, round_id) as (log, round):
        reviews = round.reviews.submitted().filter(judge__external_id=judge_id)
        review = (
            reviews.filter(project__external_id=project_id) if project_id else reviews
        ).first()
        if review is None:
            raise Invalid({"judge": [_("This judge has submitted no such review.")]})
        target = {"judge": review.judge, "project": review.project if project_id else None}
        if existing := round.exclusions.filter(**target).first():
            return existing
        exclusion = Exclusion(event=access.event, round=round, reason=reason.strip(), **target)
        validate(exclusion)
        exclusion.save()
        action = actions.REVIEW_EXCLUDED if project_id else actions.JUDGE_EXCLUDED
        _record(log, action, exclusion, note=reason)
    return exclusion


def restore(access: Access, *, round_id: str, exclusion_id: str) -> None:
    with changing(access, round_id) as (log, round):
        exclusion = by_id(exclusions(access, round), exclusion_id)
        exclusion.delete()
        action = actions.REVIEW_RESTORED if exclusion.project else actions.JUDGE_RESTORED
        _record(log, action, exclusion)


def _record(log: Log, action: Action, exclusion: Exclusion, note: str = "") -> None:
    log.record(
        action,
        note=note,
        round=exclusion.round.external_id,
        person=exclusion.judge.external_id,
        project=exclusion.project.external_id if exclusion.project else "",
    )
