"""Records the score sheets that organizers type in from paper."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid, NotFound, Refusal
from events.access import Access
from events.models import Person
from judging.floor import actions
from judging.floor.itinerary import owed_marks
from judging.floor.lookup import ProjectLookup
from judging.floor.models import Printout, Tap
from judging.floor.paper import paper_names, score_sheets
from judging.floor.plan import plan_of
from judging.floor.services.counting import about, count_tap, project_named, withdraw_tap
from judging.floor.validators import validate_tap
from judging.models import Round
from judging.modes import mode_of
from judging.selectors import rounds
from judging.services.rounds import changing_round, require_no_meeting

SheetRow = Mapping[str, Any]


def enter_score_sheet(
    access: Access, *, round_id: str, judge: str, rows: Sequence[SheetRow]
) -> int:
    """Record all rows or none, even after the close, and count the new or corrected ones.

    A row has a `project` with its `marks`, `answers` and `feedback` or, in a pairwise round, the
    better `project` and the one that it `beat`. Empty rows are passed over.
    """
    with changing_round(access, round_id) as (log, round):
        require_no_meeting(round)
        person = round.panel().filter(external_id=judge).first()
        if person is None:
            raise Invalid({"judge": [_("This round has no such judge.")]})
        plan, problems = plan_of(round), []
        names, taps = paper_names(plan), dict[frozenset[str], Tap]()
        reach, owed = plan.reach(person), owed_marks(round, plan, person)[person.pk]
        for number, row in enumerate(rows, start=1):
            if not any(row.values()):
                continue
            try:
                tap = _read(round, person, names, row)
                _allow_for_new_criteria(tap, owed.get(plan.by_key[tap.project_id]))
                validate_tap(plan, tap, reach)
                pair = frozenset({tap.project.external_id, tap.said.get("previous", "")})
                if taps.setdefault(pair, tap) is not tap:
                    raise Invalid({NON_FIELD_ERRORS: [_("An earlier row is about the same.")]})
                if _is_in_already(tap):
                    del taps[pair]
                else:
                    count_tap(log, tap)
                    _mark_replaced(tap)
            except Refusal as refusal:
                problems.append(_("Row %(row)d: %(text)s") % {"row": number, "text": refusal})
        if problems:
            raise Invalid({"rows": problems})
        if taps:
            log.record(actions.TYPED_IN, round=round_id, person=judge, count=len(taps))
    return len(taps)


def remove_paper_row(access: Access, *, round_id: str, tap_id: int) -> None:
    """Stop a typed-in row from counting. It stays in the list, and can be typed in again."""
    with changing_round(access, round_id) as (log, round):
        require_no_meeting(round)
        tap = round.taps.filter(on_paper=True, pk=tap_id).first()
        if tap is None:
            raise NotFound
        if tap.status == Tap.Status.COUNTED:
            withdraw_tap(log, tap)
            log.record(actions.ROW_REMOVED, **about(tap), person=tap.judge.external_id)
            said = {"judge": tap.judge, "project": tap.project}
            access.warn(_("What %(judge)s wrote about %(project)s stops counting.") % said)


def make_sheets(access: Access, *, round_id: str) -> None:
    """Share out the work that is left, and remember it, so that typing in can start from it."""
    sheets = score_sheets(access, rounds.round(access, round_id))[:]  # Slow, so before the lock.
    with changing_round(access, round_id) as (log, round):
        projects = {sheet.judge: [stand.project for stand in sheet.stands] for sheet in sheets}
        made = {"projects": projects, "made_at": timezone.now()}
        Printout.objects.update_or_create(round=round, defaults=made)
        log.record(actions.SHEETS_MADE, round=round_id)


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


def _allow_for_new_criteria(tap: Tap, so_far: Mapping[str, float] | None) -> None:
    """Let a row give only a mark that was added, or come from a sheet printed before it was."""
    if not (marks := tap.said.get("marks")):
        return
    rubric = tap.round.rubric
    keys = {criterion.key for criterion in rubric.criteria}
    marks = {key: mark for key, mark in (so_far or {}).items() if key in keys} | marks
    printed = (v for v in rubric.history() if {c.key for c in v.criteria} == marks.keys())
    tap.said = {**tap.said, "marks": marks, "rubric": next(printed, rubric).number}


def _mark_replaced(tap: Tap) -> None:
    """Mark the earlier rows that this one contradicts."""
    pair = {tap.project.external_id, tap.said.get("previous")}
    rows = tap.round.taps.filter(judge=tap.judge, on_paper=True, status=Tap.Status.COUNTED)
    for row in rows.filter(project__external_id__in=pair).exclude(pk=tap.pk):
        is_rival = {row.project.external_id, row.said.get("previous")} == pair
        if is_rival and not row.said.get("marks", {}).items() < tap.said.get("marks", {}).items():
            row.status, row.problem = Tap.Status.UNDONE, _("A later row replaced it.")
            row.save(update_fields=["status", "problem"])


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
        earlier = []
        for review in reviews:
            agrees = all(review.marks.get(key, mark) == mark for key, mark in said["marks"].items())
            if agrees and said["marks"].keys() - review.marks.keys():
                return False  # It only gives the marks that were missing.
            agrees = agrees and said.get("answers", {}).items() <= review.answers.items()
            earlier.append((review.on_paper, agrees and said["feedback"] in ("", review.feedback)))
    for on_paper, same in earlier:
        if not (same or on_paper):
            message = _("The judge has sent something else for this in person, and that stays.")
            raise Invalid({NON_FIELD_ERRORS: [message]})
        return same
    return False
