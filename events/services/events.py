from collections.abc import Mapping
from datetime import UTC
from typing import Any

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import save_changes, validate
from events import actions, selectors
from events.access import Access, May
from events.models import Event, Track


def update_event(access: Access, *, changes: Mapping[str, Any]) -> Event:
    event = access.event
    with access.writing(May.MANAGE) as log:
        event.refresh_from_db()
        deadline = event.submissions_close
        if changed := save_changes(event, changes):
            log.record(actions.EVENT_CHANGED, fields=changed)
        if event.submissions_close != deadline:
            log.record(
                actions.DEADLINE_MOVED,
                old=deadline.astimezone(UTC).isoformat(" ", "seconds"),
                new=event.submissions_close.astimezone(UTC).isoformat(" ", "seconds"),
            )
    return event


def add_track(access: Access, *, name: str) -> Track:
    with access.writing(May.MANAGE) as log:
        track = Track(event=access.event, name=name)
        validate(track)
        _require_unused_name(track, name)
        track.save()
        log.record(actions.TRACK_ADDED, track=track.external_id)
    return track


def rename_track(access: Access, *, track_id: str, name: str) -> Track:
    with access.writing(May.MANAGE) as log:
        track = selectors.track(access, track_id)
        _require_unused_name(track, name)
        if save_changes(track, {"name": name}):
            log.record(actions.TRACK_RENAMED, track=track_id)
    return track


def remove_track(access: Access, *, track_id: str) -> None:
    with access.writing(May.MANAGE) as log:
        track = selectors.track(access, track_id)
        if access.event.tracks.count() == 1:
            raise Conflict(_("An event needs at least one track."), code="last_track")
        try:
            track.delete()
        except ProtectedError:
            raise Conflict(_("This track has projects."), code="track_in_use") from None
        log.record(actions.TRACK_REMOVED, track=track_id)


def _require_unused_name(track: Track, name: str) -> None:
    if track.event.tracks.exclude(pk=track.pk).filter(name__iexact=name).exists():
        raise Invalid({"name": [_("This event already has a track with this name.")]})
