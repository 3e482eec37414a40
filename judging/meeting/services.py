from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict
from events.access import Access, Permission
from judging.meeting import actions
from judging.models import Meeting, Phase, Round
from judging.selectors import rounds, runs
from judging.services.rounds import changing_round, editable_round
from judging.services.runs import rank_round


def require_scoring_over(round: Round) -> None:
    if round.phase not in (Phase.CLOSED, Phase.PUBLISHED):
        message = _("Close judging first, so that nobody scores after reading the other reviews.")
        raise Conflict(message, code="round_not_closed")
    if not round.has_begun():
        raise Conflict(_("Nothing has been judged in this round."), code="nothing_judged")


def open_meeting(access: Access, *, round_id: str) -> None:
    """Rank the round as it is now, and show that to its judges in place of any earlier list."""
    require_scoring_over(editable_round(access, round_id))
    run = rank_round(access, round_id=round_id)  # Slow, so before the lock.
    with changing_round(access, round_id) as (log, round):
        require_scoring_over(round)
        runs.require_current(run)
        if not Meeting.objects.filter(run=run).exists():
            Meeting.objects.update_or_create(round=round, defaults={"run": run})
            log.record(actions.OPENED, round=round_id, run=run.number)


def close_meeting(access: Access, *, round_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        end_meeting(log, rounds.round(access, round_id))


def end_meeting(log: Log, round: Round) -> None:
    closed, _by_model = Meeting.objects.filter(round=round).delete()
    if closed:
        log.record(actions.CLOSED, round=round.external_id)
