"""Organizers' actions while a round is on the floor."""

from collections.abc import Collection

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid, Refusal
from events.access import Access, Permission
from events.selectors import by_id
from judging.floor import actions
from judging.floor.models import Floor, Table, Tap
from judging.floor.plan import plan_of
from judging.floor.services.counting import count_tap
from judging.floor.validators import REACH_CHANGING, validate_tap
from judging.models import Round
from judging.selectors import rounds
from judging.services.rounds import changing_round, require_no_meeting


def set_on_floor(access: Access, *, round_id: str, on: bool) -> None:
    with changing_round(access, round_id) as (log, round):
        floor = Floor.objects.filter(round=round)
        if floor.exists() == on:
            return
        if not on:
            floor.delete()
        elif Table.objects.filter(project__event=access.event).exists():
            floor.create(round=round)
        else:
            raise Conflict(_("Give the projects their tables first."), code="no_tables")
        log.record(actions.STARTED if on else actions.STOPPED, round=round_id)


def restore_team(access: Access, *, round_id: str, project_id: str) -> None:
    """Clear a team's absences, so that the next judge nearby may be sent at once."""
    with changing_round(access, round_id) as (log, round):
        project = by_id(access.event.projects.all(), project_id)
        cleared, _by_model = round.absences.filter(project=project).delete()
        if cleared:
            log.record(actions.RESTORED, round=round_id, project=project_id)


def settle_held(access: Access, *, round_id: str, taps: Collection[int], accept: bool) -> int:
    """Count or decline held taps, in the order of their arrival. Either all of them, or none.

    Counting some after publishing calls for a correction, and does not reopen the round.
    """
    with access.writing(Permission.MANAGE) as log:
        round = rounds.round(access, round_id)
        held = round.taps.filter(status=Tap.Status.HELD, pk__in=taps)
        if accept:
            chosen = list(held.select_related("judge", "project__version").order_by("pk"))
            if any(tap.kind != Tap.Kind.CONFLICT for tap in chosen):
                require_no_meeting(round)
            _accept(log, round, chosen)
            settled = len(chosen)
        else:
            settled = held.update(status=Tap.Status.REFUSED, problem=_("An organizer declined it."))
        if settled:
            action = actions.ACCEPTED if accept else actions.DECLINED
            log.record(action, round=round_id, count=settled)
    return settled


def _accept(log: Log, round: Round, taps: list[Tap]) -> None:
    plan = plan_of(round)
    for tap in taps:
        try:
            validate_tap(plan, tap, plan.reach(tap.judge))
            count_tap(log, tap)
        except Refusal as refusal:
            raise Invalid({NON_FIELD_ERRORS: [f"{tap.judge}, {tap.project}: {refusal}"]}) from None
        if tap.kind in REACH_CHANGING:
            plan = plan_of(round)
