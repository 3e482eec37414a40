"""Checks whether a tap can count, and whether an organizer should look at it first."""

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from judging.engine.arrays import Mask
from judging.floor.itinerary import Itinerary
from judging.floor.models import Tap
from judging.floor.plan import VISIT_KINDS, FloorPlan
from judging.floor.services.counting import rubric_of
from judging.models import Phase
from judging.modes import mode_of
from judging.services.reviews import check_review

REQUIRED_FIELDS: dict[str, list[str]] = {
    Tap.Kind.SCORE: ["marks"],
    Tap.Kind.COMPARE: ["previous", "winner"],
    Tap.Kind.UNDO: ["undoes"],
}
# These change a ranking, so they count only while the round is open.
RANKING_KINDS = (Tap.Kind.SCORE, Tap.Kind.COMPARE, Tap.Kind.CONFLICT)
REACH_CHANGING = (Tap.Kind.CONFLICT, Tap.Kind.UNDO)


def validate_tap(plan: FloorPlan, tap: Tap, reach: Mask) -> None:
    """Refuse a tap that can never count. `reach` is its judge's."""
    if missing := [name for name in REQUIRED_FIELDS.get(tap.kind, []) if name not in tap.said]:
        raise Invalid({name: [_("This field is required.")] for name in missing})
    if tap.kind == Tap.Kind.UNDO:
        return
    if tap.kind in VISIT_KINDS and tap.kind not in mode_of(tap.round).tap_kinds:
        raise Conflict(_("This round is not judged in that way."), code="wrong_mode")
    named = [tap.project.external_id]
    if tap.kind == Tap.Kind.SCORE:
        check_review(rubric_of(tap), tap.said["marks"], tap.said.get("answers", {}), complete=True)
    elif tap.kind == Tap.Kind.COMPARE:
        if tap.said["previous"] in named:
            raise Invalid({"previous": [_("A project cannot be compared with itself.")]})
        named.append(tap.said["previous"])
        if tap.said["winner"] not in named:
            raise Invalid({"winner": [_("The winner has to be one of the two projects.")]})
    if not all(project in plan.by_id and reach[plan.by_id[project]] for project in named):
        message = _("A project is out of the round or the judge's tracks, or there is a conflict.")
        raise Conflict(message, code="out_of_reach")


def reason_to_hold(itinerary: Itinerary, tap: Tap) -> str:
    """Return why an organizer has to rule on the tap, or "" if it can count at once."""
    kind = tap.kind
    if kind == Tap.Kind.UNDO:
        undone = itinerary.sent.get(tap.said["undoes"])
        kind = undone.kind if undone and undone.status == Tap.Status.COUNTED else ""
    if kind in RANKING_KINDS and tap.round.phase == Phase.PAUSED:
        return _("It arrived while judging was paused.")
    if kind in RANKING_KINDS and (not tap.round.is_open or tap.round.is_in_meeting):
        return _("It arrived after judging had closed.")
    if tap.kind in (Tap.Kind.SCORE, Tap.Kind.COMPARE) and not itinerary.plan.stage:
        places = itinerary.plan.by_id
        if places[tap.project.external_id] in itinerary.seen() - itinerary.owed.keys():
            return _("The judge had already judged this project.")
        if tap.kind == Tap.Kind.COMPARE and places[tap.said["previous"]] != itinerary.previous():
            return _("It is not a comparison with the project that the judge saw last.")
    return ""
