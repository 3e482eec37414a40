"""Takes the taps that a judge's phone sends, and answers with their next tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log, count_hit
from evenhand.core.errors import Conflict, Forbidden, Refusal
from evenhand.core.languages import in_english
from evenhand.core.prepared import first, prepared
from events.access import Access, Permission
from judging.access import rounds_of
from judging.floor import actions
from judging.floor.itinerary import Itinerary, State, TapSummary
from judging.floor.models import Tap, Walk
from judging.floor.occupancy import occupancy_of
from judging.floor.plan import FloorPlan, plan_of
from judging.floor.routing import Occupancy
from judging.floor.services.counting import about, count_tap, project_named
from judging.floor.validators import REACH_CHANGING, reason_to_hold, validate_tap
from judging.models import Round
from judging.modes import mode_of
from judging.selectors.overview import BASELINE_NEEDED
from judging.services.focus import focus_when_due

MOST_TAPS = 5000  # For one judge in one event.
FOCUS_SECONDS = 20  # Between two requests for a batch.
TAP_COLUMNS = ("key", "kind", "project", "age")


@dataclass(frozen=True)
class Receipt:
    key: str
    status: str
    problem: str

    @classmethod
    def of(cls, tap: TapSummary) -> "Receipt":
        return cls(tap.key, tap.status, _(tap.problem))  # It is stored in English.


@dataclass(frozen=True)
class Directions:
    itinerary: Itinerary
    state: State
    route: list[int]
    receipts: list[Receipt]


def sync_phone(
    access: Access,
    *,
    round_id: str,
    taps: Sequence[Mapping[str, Any]] = (),
    at: str = "",
    resting: bool = False,
    judge: str = "",
    held: Sequence[str] = (),
) -> Directions:
    """Take the taps in order, each exactly once, and then choose the judge's next tables.

    `at` is a table on their route to which they have already walked. With `judge`, it refuses
    unless that is who they are, so that a shared phone cannot send one judge's marks as another's.
    `held` are the keys of earlier taps, which get receipts too, to show how they were ruled.
    """
    with access.writing(Permission.JUDGE) as log:
        person, round = access.member(Permission.JUDGE), own_round(access, round_id)
        if judge not in ("", person.external_id):
            raise Conflict(_("These marks are another judge's."), code="another_judge")
        walk = first(_walks(round.pk, person.pk)) or Walk(round=round, judge=person)
        itinerary, receipts = Itinerary(round, plan_of(round), person), []
        staying = walk.route[:1]
        for sent in taps:
            if sent["key"] not in itinerary.sent:
                if not (tap := _read(itinerary, walk, sent)):
                    problem = _("You were not sent to this project.")
                    receipts.append(Receipt(sent["key"], Tap.Status.REFUSED, problem))
                    continue
                itinerary = _take(log, itinerary, tap)
                staying = [tap.project_id] if tap.kind == Tap.Kind.UNDO else []
            receipts.append(Receipt.of(itinerary.sent[sent["key"]]))
        receipts += [Receipt.of(itinerary.sent[key]) for key in held if key in itinerary.sent]
        route: list[int] = []
        if not (round.is_open and mode_of(round).is_pulled(at_tables=itinerary.plan.at_tables)):
            state = State.CLOSED
        elif resting:
            state = State.RESTING
        elif itinerary.plan.stage:
            state, route = itinerary.stage_route(start=itinerary.plan.by_id.get(at))
            # Any finalist can be scored or revised, even while the phone cannot hear who is on.
            walk.offered += sorted(
                {*itinerary.plan.keys[itinerary.reach].tolist()} - {*walk.offered}
            )
        else:
            state, route = _next_route(itinerary, walk, at=at, staying=staying)
        _save_walk(walk, [itinerary.plan.stands[place].pk for place in route])
    return Directions(itinerary, state, route, receipts)


def own_round(access: Access, round_id: str) -> Round:
    """Return the round, provided that the judge is on it."""
    for round in _rounds(access.member(Permission.JUDGE).pk, round_id):
        round.event = access.event
        return round
    raise Forbidden


def _read(itinerary: Itinerary, walk: Walk, sent: Mapping[str, Any]) -> Tap | None:
    if len(itinerary.sent) >= MOST_TAPS:
        raise Conflict(_("A judge can send at most %d taps.") % MOST_TAPS, code="too_many")
    project = project_named(itinerary.round.event_id, sent["project"])
    if project is None or project.pk not in walk.offered:
        return None
    return Tap(
        round=itinerary.round,
        judge=itinerary.judge,
        key=sent["key"],
        kind=sent["kind"],
        project=project,
        said={name: value for name, value in sent.items() if name not in TAP_COLUMNS},
        made_at=_made_at(itinerary, age=sent.get("age", 0)),
    )


def _made_at(itinerary: Itinerary, *, age: float) -> datetime:
    """Date a tap by its age, as a phone's clock may be wrong, and never before earlier taps."""
    earlier = (tap.made_at for tap in itinerary.sent.values())
    return max([timezone.now() - timedelta(seconds=age), *earlier])


@in_english()
def _take(log: Log, itinerary: Itinerary, tap: Tap) -> Itinerary:
    """Count, hold or refuse it. It is stored in every case, so that no mark is ever lost."""
    try:
        validate_tap(itinerary.plan, tap, itinerary.reach)
        if reason := reason_to_hold(itinerary, tap):
            _set_aside(log, tap, Tap.Status.HELD, reason)
        else:
            with transaction.atomic():
                count_tap(log, tap)
    except Refusal as refusal:
        _set_aside(log, tap, Tap.Status.REFUSED, str(refusal))
    if tap.kind in REACH_CHANGING:
        return Itinerary(tap.round, plan_of(tap.round), tap.judge)
    itinerary.note(tap)
    return itinerary


def _set_aside(log: Log, tap: Tap, status: str, problem: str) -> None:
    tap.status, tap.problem, tap.looks = status, problem, 0
    tap.save()
    log.record(actions.NOT_COUNTED, **about(tap), status=str(status))


def _next_route(
    itinerary: Itinerary, walk: Walk, *, at: str, staying: list[int]
) -> tuple[State, list[int]]:
    round, plan = itinerary.round, itinerary.plan
    occupancy = occupancy_of(round, plan, apart_from=walk.judge_id)
    focus_when_due(round, lambda: _needs_focus(round, plan, occupancy))
    # A judge who has walked to a table keeps it. One who was only sent there may have lost it.
    claimed = plan.by_id.get(at)
    starts = [claimed] if claimed is not None and plan.stands[claimed].pk in walk.offered else []
    for place in map(plan.by_key.get, staying):
        if place is not None and not (plan.at_tables and occupancy.present[place]):
            starts.append(place)
    start = next((place for place in starts if itinerary.may_go_to(place)), None)
    return itinerary.route(occupancy, start=start)


def _needs_focus(round: Round, plan: FloorPlan, occupancy: Occupancy) -> bool:
    if not (mode_of(round).has_reviews and plan.focus_left and plan.stands):
        return False
    baseline_in = occupancy.looks.clip(max=occupancy.baseline).mean() / occupancy.baseline
    key = f"floor-focus:{round.pk}"
    return bool(baseline_in >= BASELINE_NEEDED and count_hit(key, seconds=FOCUS_SECONDS) == 1)


def _save_walk(walk: Walk, route: list[int]) -> None:
    walk.route, walk.heard_at = route, timezone.now()
    walk.offered += [project for project in route if project not in walk.offered]
    if walk.offered:
        walk.save(update_fields=["route", "offered", "heard_at"] if walk.pk else None)


@prepared
def _rounds(judge: int, round_id: str) -> QuerySet[Round]:
    rounds = Round.objects.filter(pk__in=rounds_of(judge), external_id=round_id)
    return rounds.select_related("rubric")


@prepared
def _walks(round: int, judge: int) -> QuerySet[Walk]:
    return Walk.objects.filter(round=round, judge=judge)
