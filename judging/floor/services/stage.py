"""A final on stage: its running order, and who is presenting."""

import random
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import save_changes
from events.access import Access
from judging.floor import actions
from judging.floor.models import Floor, Stage
from judging.floor.plan import plan_of
from judging.modes import require_rubric
from judging.services.rounds import changing_round

MOST_ON_STAGE = 100


def set_stage(
    access: Access,
    *,
    round_id: str,
    order: Sequence[str] | None = None,
    current: str | None = None,
    minutes: int | None = None,
) -> None:
    """Put the round on stage, or change what is given. A new `current` starts the timer.

    The order is drawn by lot until one is set, since going last is known to help.
    """
    with changing_round(access, round_id) as (log, round):
        require_rubric(round)
        finalists = [stand.project for stand in plan_of(round).stands]
        if len(finalists) > MOST_ON_STAGE:
            message = _("At most %d projects can present. Hold a final among the best.")
            raise Conflict(message % MOST_ON_STAGE, code="too_many")
        if order is not None and sorted(order) != sorted(finalists):
            raise Invalid({"order": [_("Name each of the round's projects once.")]})
        if current not in (None, "", *finalists):
            raise Invalid({"current": [_("This project is not in the round.")]})
        floor = Floor.objects.get_or_create(round=round)[0]
        drawn = {"order": random.sample(finalists, len(finalists))}
        stage, is_new = Stage.objects.get_or_create(floor=floor, defaults=drawn)
        given = {"order": order, "current": current, "minutes": minutes}
        changed = save_changes(stage, {name: v for name, v in given.items() if v is not None})
        if "current" in changed:
            save_changes(stage, {"since": timezone.now()})
        if changed or is_new:
            log.record(actions.STAGE_SET, round=round_id)
