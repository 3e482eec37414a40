"""Adds an award with ordered levels, such as medals, as prizes on one ladder."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from events.access import Access, Permission
from events.models import Event, Prize, Track
from events.services.catalogue import PRIZES


def add_levels(
    access: Access, *, levels: Sequence[Mapping[str, Any]], in_each_track: bool = False
) -> list[Prize]:
    """Add each level, best first, with its `name` and either `places` or `min_score`."""
    scores = [level["min_score"] for level in levels if level.get("min_score") is not None]
    with access.writing(Permission.MANAGE):
        if not levels or scores != sorted(set(scores), reverse=True):
            raise Invalid({"levels": [_("List the levels from the best down.")]})
        ladders: list[tuple[str, dict[str, Any]]] = [("", {})]
        if in_each_track:
            ladders = [
                (f": {track.name}", {"kind": Prize.Kind.TRACK, "track": track.external_id})
                for track in _contested_tracks(access.event)
            ]
        try:
            return [
                PRIZES.add(access, values={**level, **ladder, "name": f"{level['name']}{suffix}"})
                for level in levels
                for suffix, ladder in ladders
            ]
        except Invalid as refusal:
            raise Invalid({"levels": [str(refusal)]}) from None


def _contested_tracks(event: Event) -> list[Track]:
    """Return the tracks, less those that are empty now that the entries are in."""
    entered = event.tracks.filter(projects__isnull=False).distinct() if event.has_closed() else ()
    return list(entered or event.tracks.all())
