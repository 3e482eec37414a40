from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Conflict, Invalid
from evenhand.core.models import save_changes, validate
from evenhand.core.times import request_time
from events.access import Access, Permission
from events.grants import sync_grants
from events.models import Event, Role
from judging import actions
from judging.models import Amendment, Criterion, Phase, Review, Round, Rubric
from judging.models.rounds import FIRST_ROUND, judged_prizes, places_of
from judging.modes import mode_of
from judging.selectors import rounds

MAX_ROUNDS = 50


def create_first_round(
    event: Event, criteria: Sequence[Criterion] = (), *, points: bool = False, **settings: Any
) -> Round:
    """Create a new event's round and rubric, inside the event's transaction."""
    criteria = criteria or [
        Criterion("impact", _("Impact"), _("Does it solve a problem that somebody really has?")),
        Criterion("execution", _("Execution"), _("Does it work, and is it well made?")),
        Criterion("originality", _("Originality"), _("Is the idea or the approach new?")),
    ]
    rubric = Rubric.of(criteria, points=points)
    rubric.save()
    settings = {"name": _("Judging"), **settings}
    return Round.objects.create(event=event, external_id=FIRST_ROUND, rubric=rubric, **settings)


def add_round(access: Access, *, values: Mapping[str, Any]) -> Round:
    """Add a round, starting from a copy of the first one's rubric."""
    with access.writing(Permission.MANAGE) as log:
        existing = access.event.rounds
        if existing.count() >= MAX_ROUNDS:
            raise Conflict(_("An event has at most %d rounds.") % MAX_ROUNDS, code="too_many")
        copied = existing.get(external_id=FIRST_ROUND).rubric
        rubric = Rubric.objects.create(definition=copied.definition, points=copied.points)
        relations = _choices(access.event)
        plain = {name: value for name, value in values.items() if name not in relations}
        prizes = access.event.prizes.filter(external_id__in=values.get("prizes", ()))
        places = places_of(prizes)
        defaults = {"spans_tracks": True, "all_judges": not values.get("judges"), "places": places}
        round = Round(event=access.event, rubric=rubric, **(defaults | plain))
        validate(round)
        round.save()
        _require_unused_name(round)
        _set_relations(round, values)
        sync_grants(access.event)
        log.record(actions.ROUND_ADDED, round=round.external_id)
    return round


def remove_round(access: Access, *, round_id: str) -> None:
    with changing_round(access, round_id) as (log, round):
        if round.is_first or round.has_begun():
            message = _("Only a further round that nobody has scored can be removed.")
            raise Conflict(message, code="in_use")
        _require_nothing_held(round)
        _drop(access, round.reviews.all())
        access.warn_of(_("These prizes go back to the first round"), round.prizes.all())
        round.runs.all().delete()
        round.exclusions.all().delete()
        round.excluded_spans.all().delete()
        round.delete()
        log.record(actions.ROUND_REMOVED, round=round_id)
        if not access.event.concluded_at:
            conclude_if_all_published(access.event)


def conclude_if_all_published(event: Event) -> None:
    """End blind judging once every round but the tie-breaks is published."""
    if not event.rounds.filter(published_at=None, tie_break_for=None).exists():
        save_changes(event, event.rounds.aggregate(concluded_at=Max("published_at")))


def require_unpublished(round: Round) -> None:
    if round.published_at:
        raise Closed(
            _("The results are published, so nothing in this round can change until it reopens."),
            code="results_published",
        )


def require_no_meeting(round: Round) -> None:
    if round.is_in_meeting:
        message = _("The panel meeting is open, so marks cannot change until it is closed.")
        raise Conflict(message, code="meeting_open")


def editable_round(access: Access, round_id: str) -> Round:
    access.require(Permission.MANAGE)
    round = rounds.round(access, round_id)
    require_unpublished(round)
    return round


@contextmanager
def changing_round(access: Access, round_id: str) -> Iterator[tuple[Log, Round]]:
    """Open an organizer's audited transaction on a round that is not published."""
    with access.writing(Permission.MANAGE) as log:
        yield log, editable_round(access, round_id)


def update_round(
    access: Access, *, round_id: str, changes: Mapping[str, Any], reason: str = ""
) -> Round:
    with changing_round(access, round_id) as (log, round):
        declared, relations = _declared(round), _choices(access.event)
        if changes.get("closes_at", round.closes_at) != round.closes_at:
            require_no_meeting(round)
        if changes.get("judges"):
            changes = {"all_judges": False, **changes}
        if changes.get("mode", round.mode) != round.mode:
            _forget_the_other_mode(access, round)
            changes = {"reviews_per_project": None, **changes}
        if changes.get("goal", round.goal) != round.goal:
            changes = {"reviews_per_project": None, "focus_budget": None, **changes}
        changed = save_changes(round, {k: v for k, v in changes.items() if k not in relations})
        round.note_close_by_hand()
        _require_unused_name(round)
        changed += _set_relations(round, changes)
        if round.is_first and round.scope != Round.Scope.EVENT:
            raise Invalid({"scope": [_("The first round is for every project.")]})
        if {"scope", "tracks", "prizes", "shortlist"} & set(changed):
            _drop_assignments_outside(access, round)
        for kind, after in _declared(round).items():
            if after != declared[kind]:
                amend(round, kind, before=declared[kind], after=after, reason=reason)
        if {"judges", "all_judges"} & set(changed):
            sync_grants(access.event)
        if changed:
            log.record(actions.ROUND_CHANGED, round=round_id, fields=changed, note=reason)
    return round


def set_phase(access: Access, *, round_id: str, phase: str) -> Round:
    """Open, pause or close now, whatever the schedule said."""
    with changing_round(access, round_id) as (log, round):
        if round.phase == phase:
            return round
        require_no_meeting(round)
        if phase != Phase.OPEN and round.phase in (Phase.UPCOMING, Phase.CLOSED):
            raise Conflict(_("This round is not open."), code="round_not_open")
        changes: dict[str, Any] = {"paused": phase == Phase.PAUSED}
        if phase == Phase.CLOSED:
            changes["closes_at"] = request_time()
        elif round.phase == Phase.CLOSED:
            changes["closes_at"] = None
        elif round.phase == Phase.UPCOMING:
            changes["opens_at"] = timezone.now()
        save_changes(round, changes)
        round.note_close_by_hand()
        log.record(actions.PHASE_SET, round=round_id, phase=phase)
    return round


def amend(round: Round, kind: str, *, before: str = "", after: str = "", reason: str) -> None:
    """Record a change of rules with its reason, for the public, if scoring has begun."""
    if not round.has_begun():
        return
    if not reason.strip():
        message = _("Scoring has begun, so this change needs a reason. The results will show it.")
        raise Invalid({"reason": [message]})
    amendment = Amendment(round=round, kind=kind, before=before, after=after, reason=reason)
    validate(amendment)
    amendment.save()


def _declared(round: Round) -> dict[str, str]:
    return {
        Amendment.Kind.METHOD: mode_of(round).method,
        Amendment.Kind.DUPLICATES: round.duplicates,
    }


def _choices(event: Event) -> dict[str, QuerySet[Any]]:
    return {
        "judges": event.people.filter(role=Role.JUDGE),
        "tracks": event.tracks.all(),
        "prizes": judged_prizes(event),
        "shortlist": event.projects.all(),
    }


def _set_relations(round: Round, values: Mapping[str, Any]) -> list[str]:
    changed = []
    for name, choices in _choices(round.event).items():
        if name in values:
            rows = set(choices.filter(external_id__in=values[name]))
            if unknown := sorted(set(values[name]) - {row.external_id for row in rows}):
                raise Invalid({name: [_("This event has no such id: %s.") % ", ".join(unknown)]})
            if rows != set(getattr(round, name).all()):
                getattr(round, name).set(rows)
                changed.append(name)
    needed = Round.SCOPED_BY.get(round.scope)
    if needed and {"scope", needed} & set(values) and not getattr(round, needed).exists():
        raise Invalid(
            {needed: [_("Choose at least one, since this decides the round's projects.")]}
        )
    others = round.event.rounds.exclude(pk=round.pk)
    if "prizes" in changed and others.filter(prizes__in=round.prizes.all()).exists():
        raise Invalid({"prizes": [_("Another round already decides one of these.")]})
    if "prizes" in changed and round.prizes.filter(
        awards__publication__round__in=others.exclude(published_at=None)
    ):
        message = _("A published round has given one of these. Reopen that round first.")
        raise Invalid({"prizes": [message]})
    if "judges" in changed and round.all_judges and round.judges.filter(is_guest=False):
        raise Invalid({"judges": [_("Choose either every judge or some of them.")]})
    return changed


def _require_unused_name(round: Round) -> None:
    if round.event.rounds.exclude(pk=round.pk).filter(name__iexact=round.name).exists():
        raise Invalid({"name": [_("This event already has a round with this name.")]})


def _forget_the_other_mode(access: Access, round: Round) -> None:
    if round.has_begun():
        message = _("Judging has begun, so the way of judging is fixed. Add another round instead.")
        raise Conflict(message, code="mode_fixed")
    _require_nothing_held(round)
    _drop(access, round.reviews.all())


def _require_nothing_held(round: Round) -> None:
    if round.taps.filter(status="held").exists():
        message = _("Judges' work from the floor is waiting. Count or decline it first.")
        raise Conflict(message, code="taps_held")


def _drop_assignments_outside(access: Access, round: Round) -> None:
    dropped = round.event.projects.submitted().exclude(pk__in=round.projects())
    outside = round.reviews.filter(project__in=dropped)
    compared = round.comparisons.filter(Q(winner__in=dropped) | Q(loser__in=dropped))
    if outside.started().exists() or compared.exists():
        message = _("Judges have begun on projects that this would take out of the round.")
        raise Conflict(message, code="review_started")
    _drop(access, outside)


def _drop(access: Access, assignments: QuerySet[Review]) -> None:
    if count := assignments.count():
        access.warn(_("Assigned reviews that are taken back from their judges: %d.") % count)
    assignments.delete()
