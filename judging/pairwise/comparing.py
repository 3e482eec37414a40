"""Recording a comparison and taking it back, inside the caller's open audit log.

The caller has checked that the round is open, and that the judge may see both projects.
"""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from audit.actions import Action
from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.prepared import first, prepared
from events.models import Person
from judging.models import Comparison, Round
from judging.modes import require_pairwise
from judging.pairwise import actions
from judging.pairwise.guide import refresh_when_due
from submissions.models import Project


def record_comparison(
    log: Log,
    *,
    round: Round,
    judge: Person,
    winner: Project,
    loser: Project,
    at: datetime,
    on_paper: bool = False,
) -> Comparison:
    """Store a judge's choice. A repeat changes nothing, and a later choice replaces it."""
    require_pairwise(round)
    if winner.pk == loser.pk:
        raise Invalid({"loser": [_("A project cannot be compared with itself.")]})
    if earlier := first(_between(round.pk, judge.pk, winner.pk, loser.pk)):
        if earlier.winner_id == winner.pk or (earlier.made_at and at < earlier.made_at):
            return earlier
        take_back_comparison(log, round=round, judge=judge, one=winner, other=loser)
    comparison = Comparison(
        round=round,
        judge=judge,
        winner=winner,
        loser=loser,
        winner_version_id=winner.version_id,
        loser_version_id=loser.version_id,
        made_at=at,
        on_paper=on_paper,
    )
    comparison.save(force_insert=True)
    _record(log, actions.COMPARED, round, judge, winner, loser)
    refresh_when_due(comparison)
    return comparison


def take_back_comparison(
    log: Log, *, round: Round, judge: Person, one: Project, other: Project
) -> bool:
    """Forget what the judge said of this pair, whichever won. False if they had said nothing."""
    comparison = first(_between(round.pk, judge.pk, one.pk, other.pk))
    if comparison is None:
        return False
    winner, loser = (one, other) if comparison.winner_id == one.pk else (other, one)
    comparison.delete()
    _record(log, actions.TAKEN_BACK, round, judge, winner, loser)
    return True


def _record(
    log: Log, action: Action, round: Round, judge: Person, winner: Project, loser: Project
) -> None:
    log.record(
        action,
        round=round.external_id,
        person=judge.external_id,
        project=winner.external_id,
        loser=loser.external_id,
    )


@prepared
def _between(round: int, judge: int, one: int, other: int) -> QuerySet[Comparison]:
    either_way = Q(winner=one, loser=other) | Q(winner=other, loser=one)
    return Comparison.objects.filter(either_way, round=round, judge=judge, imported=False)
