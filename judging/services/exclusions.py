from django.utils.translation import gettext as _

from audit.actions import Action
from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from events.access import Access
from events.models import Person
from events.selectors import by_id
from judging import actions
from judging.models import Exclusion, Round
from judging.modes import mode_of
from judging.selectors.rounds import exclusions
from judging.services.rounds import changing_round
from submissions.models import Project


def exclude(
    access: Access, *, round_id: str, judge_id: str, project_id: str | None = None, reason: str
) -> Exclusion:
    """Rank without what a judge said of one project or, with none named, of any."""
    with changing_round(access, round_id) as (log, round):
        judge = access.event.people.filter(external_id=judge_id).first()
        project = access.event.projects.filter(external_id=project_id or None).first()
        if judge is None or (project_id and not project) or not _has_judged(round, judge, project):
            raise Invalid({"judge": [_("This judge has submitted no such review or comparison.")]})
        target = {"judge": judge, "project": project}
        if existing := round.exclusions.filter(**target).first():
            return existing
        exclusion = Exclusion(event=access.event, round=round, reason=reason.strip(), **target)
        validate(exclusion)
        exclusion.save()
        action = actions.REVIEW_EXCLUDED if project_id else actions.JUDGE_EXCLUDED
        _record(log, action, exclusion, note=reason)
    return exclusion


def restore(access: Access, *, round_id: str, exclusion_id: str) -> None:
    with changing_round(access, round_id) as (log, round):
        exclusion = by_id(exclusions(access, round), exclusion_id)
        exclusion.delete()
        action = actions.REVIEW_RESTORED if exclusion.project else actions.JUDGE_RESTORED
        _record(log, action, exclusion)


def _has_judged(round: Round, judge: Person, project: Project | None) -> bool:
    return mode_of(round).judgments(project).filter(judge=judge).exists()


def _record(log: Log, action: Action, exclusion: Exclusion, note: str = "") -> None:
    log.record(
        action,
        note=note,
        round=exclusion.round.external_id,
        person=exclusion.judge.external_id,
        project=exclusion.project.external_id if exclusion.project else "",
    )
