"""Records the score sheets that organizers type in from paper."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid, Refusal
from events.access import Access
from events.models import Person
from judging.floor import actions
from judging.floor.lookup import ProjectLookup
from judging.floor.models import Tap
from judging.floor.plan import FloorPlan, plan_of
from judging.floor.services.counting import count_tap, project_named
from judging.floor.validators import validate_tap
from judging.models import Round
from judging.modes import mode_of
from judging.services.rounds import changing_round

SheetRow = Mapping[str, Any]


def enter_score_sheet(
    access: Access, *, round_id: str, judge: str, rows: Sequence[SheetRow]
) -> int:
    """Record all rows or none, even after the close, and count the new or corrected ones.

    A row has a `project` with its `marks` and `feedback` or, in a pairwise round, the better
    `project` and the one that it `beat`. Empty rows are passed over.
    """
    with changing_round(access, round_id) as (log, round):
        person = round.panel().filter(external_id=judge).first()
        if person is None:
            raise Invalid({"judge": [_("This round has no such judge.")]})
        plan, problems = plan_of(round), []
        names, taps = _names(plan), dict[frozenset[str], Tap]()
        reach = plan.reach(person)
        for number, row in enumerate(rows, start=1):
            if not any(row.values()):
                continue
            try:
                tap = _read(round, person, names, row)
                validate_tap(plan, tap, reach)
                about = frozenset({tap.project.external_id, tap.said.get("previous", "")})
                if taps.setdefault(about, tap) is not tap:
                    raise Invalid({NON_FIELD_ERRORS: [_("An earlier row is about the same.")]})
                if _is_in_already(tap):
                    del taps[about]
                else:
                    count_tap(log, tap)
            except Refusal as refusal:
                problems.append(_("Row %(row)d: %(text)s") % {"row": number, "text": refusal})
        if problems:
            raise Invalid({"rows": problems})
        if taps:
            log.record(actions.TYPED_IN, round=round_id, person=judge, count=len(taps))
    return len(taps)


def _names(plan: FloorPlan) -> ProjectLookup:
    placed = [stand for stand in plan.stands if stand.table]
    return ProjectLookup(
        {stand.project: stand.title for stand in plan.stands},
        ((stand.table, stand.project) for stand in placed),
        ((f"{stand.table} {stand.zone}", stand.project) for stand in placed),
        ((f"{stand.zone} {stand.table}", stand.project) for stand in placed),
        ((stand.project, stand.project) for stand in plan.stands),
        ((stand.title, stand.project) for stand in plan.stands),
    )


def _read(round: Round, judge: Person, names: ProjectLookup, row: SheetRow) -> Tap:
    project = names.project(row.get("project", ""))
    mode = mode_of(round)
    return Tap(
        round=round,
        judge=judge,
        key=uuid4().hex,
        kind=mode.tap_kinds[0],
        project=project_named(round.event_id, project),
        said=mode.read_paper_row(row, names.project),
        on_paper=True,
        made_at=timezone.now(),
    )


def _is_in_already(tap: Tap) -> bool:
    """Return whether the row is stored already. Refuse to replace what a judge sent in person."""
    round, said = tap.round, tap.said
    if tap.kind == Tap.Kind.COMPARE:
        pair = [said["winner"], said["previous"]]
        comparisons = round.comparisons.filter(
            judge=tap.judge, winner__external_id__in=pair, loser__external_id__in=pair
        )
        earlier = [(c.on_paper, c.winner_id == tap.project_id) for c in comparisons]
    else:
        reviews = round.reviews.submitted().filter(judge=tap.judge, project=tap.project)
        earlier = [
            (r.on_paper, r.marks == said["marks"] and said["feedback"] in ("", r.feedback))
            for r in reviews
        ]
    for on_paper, same in earlier:
        if not (same or on_paper):
            message = _("The judge has sent something else for this in person, and that stays.")
            raise Invalid({NON_FIELD_ERRORS: [message]})
        return same
    return False
