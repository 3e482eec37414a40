from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import open_log
from evenhand.core.errors import Invalid
from evenhand.core.models import save_changes
from evenhand.core.times import format_utc
from events import actions
from events.access import Access, Permission
from events.deadlines import deadline_errors
from events.models import Event, Role


def update_event(access: Access, *, changes: Mapping[str, Any]) -> Event:
    event = access.event
    with access.writing(Permission.MANAGE) as log:
        event.refresh_from_db()
        before, deadline = copy(event), event.submissions_close
        if changed := save_changes(event, changes):
            log.record(actions.EVENT_CHANGED, fields=changed)
        if event.submissions_close != deadline:
            if objections := deadline_errors(event, event.submissions_close):
                raise Invalid({"submissions_close": objections})
            log.record(
                actions.DEADLINE_MOVED,
                old=format_utc(deadline),
                new=format_utc(event.submissions_close),
            )
        if event.has_closed() and not before.has_closed():
            access.warn(_("The deadline is in the past, so submissions close at once."))
        if set(event.consent_boxes.items()) - set(before.consent_boxes.items()):
            access.warn_of(
                _("These have registered, and so have not answered the new wording"),
                event.people.filter(role=Role.PARTICIPANT, user__isnull=False).order_by("pk"),
            )
        for consequence in _disclosures(before, event):
            access.warn(consequence)
    return event


def _disclosures(before: Event, event: Event) -> Iterator[str]:
    """Say who gains or loses sight of what. Nothing that was seen can be taken back."""
    audiences, details = Event.EntriesVisibility.values, Event.ResultsDetail.values
    was, now = (audiences.index(each.entries_visibility) for each in (before, event))
    if event.gallery_is_open and (now < was or not before.gallery_is_open):
        if event.entries_are_public:
            yield _("Everybody who can see the event can read every submitted entry.")
        elif event.entries_visibility == Event.EntriesVisibility.PARTICIPANTS:
            yield _("Every participant and judge can read every submitted entry.")
    if now > was and event.has_vote:
        yield _(
            "A ballot lists the entries, so whoever no longer sees them cannot vote. "
            "Ballots that were cast still count."
        )
    deeper = details.index(event.results_detail) > details.index(before.results_detail)
    if deeper and event.has_closed():
        yield _("More ranks become visible, also in results that are already published.")
    if before.hides_teams and not event.hides_teams:
        yield _("Judges and the gallery are shown who made each entry.")


def set_archived(access: Access, *, archived: bool) -> Event:
    access.require(Permission.MANAGE)
    event = access.event
    with open_log(event.chain, actor=access.actor) as log:
        event.refresh_from_db()
        if archived != bool(event.archived_at):
            save_changes(event, {"archived_at": timezone.now() if archived else None})
            log.record(actions.EVENT_ARCHIVED if archived else actions.EVENT_UNARCHIVED)
    return event
