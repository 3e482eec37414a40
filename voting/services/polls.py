import re
from collections.abc import Mapping
from typing import Any

from django.db.models import Max
from django.utils.crypto import get_random_string
from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Conflict, Invalid
from evenhand.core.models import save_changes, validate
from evenhand.core.times import format_utc, request_time
from events.access import Access, Permission
from events.mail.messages import can_mail
from events.models import Event, Prize
from events.services.catalogue import PRIZES
from events.templatetags.formatting import when
from voting import actions
from voting.models import Code, Poll
from voting.models.polls import new_secret
from voting.selectors.polls import default_mode, find_poll, poll_of

SETTINGS = ["mode", "domains", "method", "budget", "opens_at", "closes_at"]
# What voters have agreed to by casting a ballot.
RULES = {"mode", "method", "budget", "opens_at"}
MAX_BATCH, MAX_CODES = 5000, 100_000
# No two of these are easily mistaken for each other on ballot.
CODE_ALPHABET = "ABCDEFGHJKMNPQRTWXY34679"


def set_up_poll(access: Access, *, changes: Mapping[str, Any]) -> Poll:
    """Make the event's vote, with a people's-choice prize, or change it."""
    if "domains" in changes:
        domains = re.findall(r"[^\s,;@]+", changes["domains"].lower())
        changes = {**changes, "domains": " ".join(domains)}
    with access.writing(Permission.MANAGE) as log:
        poll = find_poll(access)
        return _change(log, poll, changes) if poll else _create(access, log, changes)


def remove_poll(access: Access) -> None:
    with access.writing(Permission.MANAGE) as log:
        poll = poll_of(access)
        if poll.sealed_at or access.event.ballots.exists():
            raise Conflict(_("People have voted, so the vote stays."), code="has_ballots")
        access.warn(_("The vote's page and its settings go. Its prize stays under Prizes."))
        if printed := access.event.codes.count():
            access.warn(_("Printed codes that stop working: %d.") % printed)
        poll.delete()
        access.event.codes.all().delete()
        _set_has_vote(access.event, has_vote=False)
        log.record(actions.POLL_REMOVED)


def close_poll(access: Access) -> Poll:
    with access.writing(Permission.MANAGE):
        poll = poll_of(access)
        if not poll.is_open:
            return poll
        message = _("Nobody can vote any more, though voters were told that they had until %s.")
        access.warn(message % strip_tags(when(poll.closes_at, access.event)))
        return set_up_poll(access, changes={"closes_at": request_time()})


def set_sharing(access: Access, *, share_narrow: bool) -> None:
    """Say whether a prize is shared where a lead could be chance, from the next publishing on."""
    with access.writing(Permission.MANAGE) as log:
        if changed := save_changes(poll_of(access), {"share_narrow": share_narrow}):
            log.record(actions.POLL_CHANGED, fields=changed)


def issue_codes(access: Access, *, size: int) -> int:
    """Create a batch of codes, and return its number."""
    with access.writing(Permission.MANAGE) as log:
        codes = access.event.codes
        if poll_of(access).mode != Poll.Mode.CODE:
            raise Conflict(_("This vote does not use printed codes."), code="other_mode")
        if not 1 <= size <= MAX_BATCH:
            raise Invalid({"size": [_("Make from 1 to %d at a time.") % MAX_BATCH]})
        if codes.count() + size > MAX_CODES:
            raise Conflict(_("A vote has at most %d codes.") % MAX_CODES, code="too_many")
        batch: int = codes.aggregate(last=Max("batch", default=0))["last"] + 1
        Code.objects.bulk_create(
            Code(event=access.event, batch=batch, text=get_random_string(12, CODE_ALPHABET))
            for _number in range(size)
        )
        log.record(actions.CODES_ISSUED, count=size, batch=batch)
    return batch


def cancel_codes(access: Access, *, batch: int) -> None:
    """Mark a batch's codes as spent, all alike, so that the list does not show who voted."""
    with access.writing(Permission.MANAGE) as log:
        if unused := access.event.codes.filter(batch=batch, spent=False).update(spent=True):
            access.warn(_("Codes that stop working, also on slips that people hold: %d.") % unused)
            log.record(actions.CODES_CANCELLED, batch=batch)


def _create(access: Access, log: Log, values: Mapping[str, Any]) -> Poll:
    event = access.event
    poll = Poll(event=event, **{"mode": default_mode(event), **values})
    validate(poll)
    _validate_settings(poll, {"mode", "closes_at"})
    poll.save()
    _set_has_vote(event, has_vote=True)
    log.record(actions.POLL_CREATED, mode=str(poll.mode))
    name, kind = _("People's choice"), Prize.Kind.COMMUNITY
    if not (event.prizes.filter(kind=kind) | event.prizes.filter(name__iexact=name)).exists():
        PRIZES.add(access, values={"name": name, "kind": kind})
    return poll


def _change(log: Log, poll: Poll, changes: Mapping[str, Any]) -> Poll:
    close = poll.closes_at
    changed = save_changes(poll, changes)
    if not changed:
        return poll
    if poll.sealed_at:
        raise Closed(_("The ballots are sealed, so the vote cannot change."), code="vote_sealed")
    voted = poll.event.ballots.exists()
    if voted and (fixed := RULES.intersection(changed)):
        raise Invalid({name: [_("People have voted, so this stays as it is.")] for name in fixed})
    _validate_settings(poll, set(changed))
    log.record(actions.POLL_CHANGED, fields=changed)
    if "mode" in changed:  # Passes that were given out the old way end with the old secret.
        save_changes(poll, {"secret": new_secret()})
    if "closes_at" in changed:
        poll.note_close_by_hand()
        save_changes(poll, {"moves": poll.moves + voted})
        log.record(actions.CLOSE_MOVED, old=format_utc(close), new=format_utc(poll.closes_at))
    return poll


def _validate_settings(poll: Poll, changed: set[str]) -> None:
    by_mail = poll.mode == Poll.Mode.EMAIL
    if by_mail and "mode" in changed and not can_mail(poll.event):
        raise Invalid({"mode": [_("This site sends no mail, so it cannot verify addresses.")]})
    if "mode" in changed and poll.shuts_out:
        raise Invalid({"mode": [poll.shuts_out]})
    if poll.domains and not by_mail:
        raise Invalid({"domains": [_("A domain proves nothing unless the address is verified.")]})
    if "closes_at" in changed and poll.starts_at and poll.closes_at <= poll.starts_at:
        message = _("Voting opens no earlier than the gallery, and has to close after that.")
        raise Invalid({"closes_at": [message]})


def _set_has_vote(event: Event, *, has_vote: bool) -> None:
    event.has_vote = has_vote
    event.save(update_fields=["has_vote"])
