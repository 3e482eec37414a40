from collections.abc import Callable, Collection, Mapping
from typing import Any

from django.conf import settings
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from audit.services import Log, open_log
from evenhand.core.errors import Closed, Conflict, Forbidden, Hidden, Invalid
from evenhand.core.models import save_changes, validate
from events import actions, invitations, selectors
from events.access import Access, Permission, Viewer, require_account, require_unarchived
from events.grants import sync_grants
from events.mail.messages import send_invitation
from events.models import Event, Person, Role, Track, User
from events.services.consents import record_consents

# Apps above this one add what follows from a place being claimed when they load.
AFTER_CLAIM: list[Callable[[Log, Person], None]] = []
# And what follows from a new name, given the old one.
AFTER_RENAME: list[Callable[[Log, Person, str], None]] = []


def add_person(
    access: Access,
    *,
    role: str,
    email: str = "",
    name: str = "",
    tracks: Collection[str] = (),
    capacity: int | None = None,
    is_guest: bool = False,
) -> Person:
    """Make a place, which stays empty until somebody claims it with its invitation link."""
    with access.writing(Permission.MANAGE) as log:
        person = Person(
            event=access.event,
            role=role,
            email=email.lower(),
            name=name,
            capacity=capacity,
            is_guest=is_guest,
        )
        validate(person)
        _require_name_or_address(person)
        person.save()
        log.record(actions.PERSON_ADDED, person=person.external_id, role=role)
        _set_tracks(log, person, tracks)
        send_invitation(person)
    return person


def update_person(access: Access, *, person_id: str, changes: Mapping[str, Any]) -> Person:
    plain = ("name", "email", "capacity", "is_guest")
    details = {name: changes[name] for name in plain if name in changes}
    if "email" in details:
        details["email"] = details["email"].lower()
    with access.writing(Permission.MANAGE) as log:
        person = selectors.person(access, person_id)
        old_address, old_name = person.email, person.name
        if changed := save_changes(person, details):
            if {"name", "email"} & set(changed):
                _require_name_or_address(person)
            log.record(actions.PERSON_CHANGED, person=person_id, fields=changed)
        follow_rename(log, person, old_name)
        if "email" in changed and not person.user_id:
            if old_address:  # Their link went to the wrong mailbox.
                save_changes(person, {"invitation_number": person.invitation_number + 1})
                message = _("The link for %s stops working, and so does any badge of theirs.")
                access.warn(message % old_address)
            send_invitation(person)
        if "tracks" in changes:
            _set_tracks(log, person, changes["tracks"])
        if "tracks" in changes or "is_guest" in changed:
            sync_grants(access.event, [person.user_id])
    return person


def follow_rename(log: Log, person: Person, old_name: str) -> None:
    if person.name != old_name:
        for consequence in AFTER_RENAME:
            consequence(log, person, old_name)


def give_tracks(
    log: Log, event: Event, judges: Collection[Person], tracks: Collection[Track]
) -> None:
    for track in tracks:
        track.judges.add(*judges)
        for judge in judges:
            log.record(actions.TRACK_GIVEN, person=judge.external_id, track=track.external_id)
    sync_grants(event, [judge.user_id for judge in judges])


def mail_invitations(access: Access, *, person_ids: Collection[str]) -> int:
    """Mail their links to those who have not joined, and return how many that is."""
    with access.writing(Permission.MANAGE) as log:
        if not settings.MAIL_CONFIGURED:
            message = _(
                "No mail server is set up. Download the links as CSV and send them yourself."
            )
            raise Conflict(message, code="no_mail_server")
        chosen = selectors.people(access).filter(external_id__in=person_ids)
        if sent := [person for person in chosen if send_invitation(person)]:
            log.record(actions.INVITATIONS_MAILED, count=len(sent))
        access.warn_of(_("These get their link by mail"), sent)
    return len(sent)


def remove_person(access: Access, *, person_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        person = _other_person(access, person_id)
        access.warn(_("%s loses their place, with its link, badge and unstarted reviews.") % person)
        access.warn_of(_("They leave their team"), person.teams.all())
        try:
            person.delete()
        except ProtectedError:
            raise Conflict(
                _("%s has work in this event. Cancel their access instead.") % person,
                code="person_in_use",
            ) from None
        sync_grants(access.event, [person.user_id])
        log.record(actions.PERSON_REMOVED, person=person_id, role=person.role)


def reset_place(access: Access, *, person_id: str) -> Person:
    """Unlink the place's account and replace its invitation link. Their work stays."""
    with access.writing(Permission.MANAGE) as log:
        person = _other_person(access, person_id)
        holder = person.user_id
        save_changes(person, {"user": None, "invitation_number": person.invitation_number + 1})
        sync_grants(access.event, [holder])
        log.record(actions.PLACE_RESET, person=person_id)
    return person


def accept_invitation(viewer: Viewer, *, token: str, consents: Collection[str] = ()) -> Person:
    user = require_account(viewer)
    event = invitations.invited_person(user, token).event
    require_unarchived(event)
    with open_log(event.chain, actor=user.actor) as log:
        # Read again under the lock: somebody else may have followed the same link.
        person = invitations.invited_person(user, token)
        boxes = invitations.consent_boxes_for(person)
        claim_place(log, person, user)
        record_consents(log, person, boxes, consents)
    return person


def register(access: Access, *, consents: Collection[str] = ()) -> Person:
    """Make the viewer a participant of an event that they can see, up to its deadline."""
    user = require_can_register(access)
    with access.writing(Permission.VIEW) as log:
        return as_participant(log, access.event, user, consents)


def require_can_register(access: Access) -> User:
    access.require(Permission.VIEW)
    if access.user is None:
        raise Hidden
    require_registrable(access)
    return access.user


def require_registrable(access: Access) -> None:
    if access.event.has_closed():
        raise Closed(_("Submissions have closed."), code="submissions_closed")
    require_unarchived(access.event)
    if access.person and access.person.role != Role.PARTICIPANT:
        raise _second_role_error()


def as_participant(log: Log, event: Event, user: User, consents: Collection[str]) -> Person:
    """Return the user's place as a participant, and store their answers to the open boxes."""
    person = _participant_place(log, event, user)
    record_consents(log, person, selectors.open_consent_boxes(event, user), consents)
    return person


def _participant_place(log: Log, event: Event, user: User) -> Person:
    if user.is_demo and not event.is_demo:
        raise Forbidden
    for person in event.people.filter(user=user):
        if person.role != Role.PARTICIPANT:
            raise _second_role_error()
        return person
    if event.people.filter(email=user.email).exists():
        raise Conflict(
            _("A place is already held for your address. Open your invitation link to take it."),
            code="place_held",
        )
    person = event.people.create(role=Role.PARTICIPANT, user=user, name=user.name, email=user.email)
    sync_grants(event, [user.pk])
    log.record(actions.REGISTERED, person=person.external_id)
    return person


def claim_place(log: Log, person: Person, user: User) -> Person:
    if person.user_id == user.pk:
        return person
    if user.is_demo and not person.event.is_demo:
        raise Forbidden
    if person.event.people.filter(user=user).exists():
        raise _second_role_error()
    save_changes(person, {"user": user, "name": person.name or user.name})
    sync_grants(person.event, [user.pk])
    log.record(actions.PLACE_CLAIMED, person=person.external_id, role=person.role)
    for consequence in AFTER_CLAIM:
        consequence(log, person)
    return person


def _require_name_or_address(person: Person) -> None:
    if not (person.name or person.email):
        raise Invalid({"email": [_("Give a name or an address.")]})


def _second_role_error() -> Conflict:
    message = _("You already have a role in this event, and nobody can have two.")
    return Conflict(message, code="already_in_event")


def _other_person(access: Access, person_id: str) -> Person:
    person = selectors.person(access, person_id)
    if person == access.person:
        raise Conflict(_("Ask another organizer to do this for you."), code="own_place")
    return person


def _set_tracks(log: Log, person: Person, track_ids: Collection[str]) -> None:
    wanted = {t.external_id: t for t in person.event.tracks.filter(external_id__in=track_ids)}
    if unknown := sorted(set(track_ids) - set(wanted)):
        raise Invalid({"tracks": [_("This event has no track %s.") % name for name in unknown]})
    if wanted and person.role != Role.JUDGE:
        raise Invalid({"tracks": [_("Only judges have tracks.")]})
    held = set(person.tracks.values_list("external_id", flat=True))
    person.tracks.set(wanted.values())
    for track_id in sorted(held ^ set(wanted)):
        action = actions.TRACK_TAKEN if track_id in held else actions.TRACK_GIVEN
        log.record(action, person=person.external_id, track=track_id)
