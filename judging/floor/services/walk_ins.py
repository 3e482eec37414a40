"""Lets people on the spot become judges of one round, by a code on the organizer's screen."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import VISITOR, open_log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.hashing import sha256
from evenhand.core.models import validate
from events.access import Access, require_unarchived
from events.grants import sync_grants
from events.models import Person, Role
from events.selectors import by_id
from judging.floor import actions
from judging.floor.models import Badge, Tap
from judging.floor.selectors import guests
from judging.floor.services.badges import USUAL_DAYS
from judging.floor.walk_in_codes import invited_round
from judging.models import Review
from judging.modes import mode_of
from judging.services.exclusions import exclude
from judging.services.rounds import changing_round, require_unpublished

MOST_GUESTS = 500  # On one round.


def walk_in(slug: str, *, token: str, name: str, key: str = "") -> Badge:
    """Make a guest judge of the code's round, with a badge. The same `key` gives the same one."""
    event = invited_round(slug, token).event
    require_unarchived(event)
    with open_log(event.chain, actor=VISITOR) as log:
        round, judge = (
            invited_round(slug, token),
            Person(event=event, role=Role.JUDGE, is_guest=True),
        )
        require_unpublished(round)
        judge.name = " ".join(name.split())
        if not judge.name:
            raise Invalid({"name": [_("Type your name.")]})
        if key:
            # Organizers and webhooks see the id, and it must not lead back to the key.
            judge.external_id = sha256(f"{token} {key} {judge.name}")[:16]
            for earlier in event.people.filter(external_id=judge.external_id):
                if badge := event.badges.filter(judge=earlier).first():
                    return badge
                raise Conflict(_("The organizers have removed this judge."), code="removed")
        if guests(round).count() >= MOST_GUESTS:
            raise Conflict(_("A round has at most %d guests.") % MOST_GUESTS, code="too_many")
        validate(judge)
        judge.save()
        judge.tracks.set(event.tracks.all())
        round.judges.add(judge)
        log.record(actions.WALKED_IN, person=judge.external_id, round=round.external_id)
        return event.badges.create(
            judge=judge,
            invitation_number=judge.invitation_number,
            expires_at=max(timezone.now(), round.start) + timedelta(days=USUAL_DAYS),
        )


def remove_guest(access: Access, *, round_id: str, judge_id: str) -> None:
    """Take a guest off the round, and rank without their marks. Those stay stored."""
    with changing_round(access, round_id) as (log, round):
        judge = by_id(guests(round), judge_id)
        if mode_of(round).judgments().filter(judge=judge).exists():
            exclude(access, round_id=round_id, judge_id=judge_id, reason=_("Removed as a guest"))
        held = round.taps.filter(judge=judge, status=Tap.Status.HELD)
        held.update(status=Tap.Status.REFUSED, problem=_("An organizer removed the judge."))
        round.reviews.filter(judge=judge, state=Review.State.ASSIGNED).delete()
        round.walks.filter(judge=judge).delete()
        round.judges.remove(judge)
        if not judge.picked_for.exists():
            access.event.badges.filter(judge=judge).delete()
        sync_grants(access.event, [judge.user_id])
        log.record(actions.GUEST_REMOVED, person=judge_id, round=round_id)
