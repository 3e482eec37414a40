"""The short lists that organizers keep for an event: tracks, prizes, sponsors and questions."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic

from django.db.models import ProtectedError, QuerySet
from django.utils.translation import gettext as _

from audit.actions import Action
from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import save_changes, validate
from events import actions
from events.access import Access, Permission
from events.models import Prize, Sponsor, Track
from events.selectors import Part, by_id, judges_of_all
from events.services.people import give_tracks

MAX_ROWS = 200


@dataclass
class Catalogue(Generic[Part]):
    queryset: QuerySet[Part]
    added: Action
    changed: Action
    removed: Action
    # Each gets the row before and after, or None for a removal, and raises to refuse. Apps above
    # this one add theirs when they load.
    guards: list[Callable[[Part, Part | None], None]] = field(default_factory=list)
    # Carries a change on to what depends on the row, or warns of it. A new row has no "before".
    follow: Callable[[Access, Log, Part | None, Part | None], None] = field(kw_only=True)

    def rows(self, access: Access) -> QuerySet[Part]:
        access.require(Permission.VIEW)
        return self.queryset.filter(event=access.event)

    def add(self, access: Access, *, values: Mapping[str, Any]) -> Part:
        with access.writing(Permission.MANAGE) as log:
            if self.rows(access).count() >= MAX_ROWS:
                raise Conflict(_("An event has at most %d of these.") % MAX_ROWS, code="too_many")
            row = self.queryset.model(event=access.event, **self._resolved(access, values))
            validate(row)
            self._require_unused_name(access, row)
            row.save()
            log.record(self.added, **self._reference(row))
            self.follow(access, log, None, row)
        return row

    def change(self, access: Access, *, row_id: str, changes: Mapping[str, Any]) -> Part:
        with access.writing(Permission.MANAGE) as log:
            row = by_id(self.rows(access), row_id)
            before = copy(row)
            if fields := save_changes(row, self._resolved(access, changes)):
                self._require_unused_name(access, row)
                for guard in self.guards:
                    guard(before, row)
                log.record(self.changed, fields=fields, **self._reference(row))
                self.follow(access, log, before, row)
        return row

    def remove(self, access: Access, *, row_id: str) -> None:
        with access.writing(Permission.MANAGE) as log:
            row = by_id(self.rows(access), row_id)
            for guard in self.guards:
                guard(row, None)
            self.follow(access, log, row, None)
            try:
                row.delete()
            except ProtectedError as error:
                users = sorted({str(r._meta.verbose_name_plural) for r in error.protected_objects})
                message = _("It cannot go while there are %s that use it.") % ", ".join(users)
                raise Conflict(message, code="in_use") from None
            log.record(self.removed, **self._reference(row))

    def _reference(self, row: Part) -> dict[str, Any]:
        return {str(row._meta.model_name): row.external_id}

    def _require_unused_name(self, access: Access, row: Any) -> None:
        if self.rows(access).exclude(pk=row.pk).filter(name__iexact=row.name).exists():
            raise Invalid({"name": [_("This event already has one with this name.")]})

    def _resolved(self, access: Access, values: Mapping[str, Any]) -> Mapping[str, Any]:
        if not (track_id := values.get("track")):
            return values
        for track in access.event.tracks.filter(external_id=track_id):
            return {**values, "track": track}
        raise Invalid({"track": [_("This event has no track %s.") % track_id]})


def _guard_last_track(before: Track, after: Track | None) -> None:
    if after is None and before.event.tracks.count() == 1:
        raise Conflict(_("An event needs at least one track."), code="last_track")


def _follow_track(access: Access, log: Log, before: Track | None, after: Track | None) -> None:
    if before and not after:
        access.warn_of(_("These judges lose the track"), before.judges.order_by("pk"))
    elif after and not before:
        judges = judges_of_all(access.event.tracks.exclude(pk=after.pk))
        give_tracks(log, access.event, judges, [after])
        access.warn_of(_("These judge every track, and so get this one too"), judges)


def _follow_prize(access: Access, log: Log, before: Prize | None, after: Prize | None) -> None:
    if before and before.kind == Prize.Kind.OPT_IN and not (after and after.kind == before.kind):
        entered = before.projects.submitted().select_related("version").order_by("pk")
        access.warn_of(_("These entered the prize, and their choice is dropped"), entered)


TRACKS = Catalogue(
    Track.objects.all(),
    actions.TRACK_ADDED,
    actions.TRACK_CHANGED,
    actions.TRACK_REMOVED,
    [_guard_last_track],
    follow=_follow_track,
)
PRIZES = Catalogue(
    Prize.objects.select_related("track"),
    actions.PRIZE_ADDED,
    actions.PRIZE_CHANGED,
    actions.PRIZE_REMOVED,
    follow=_follow_prize,
)
SPONSORS = Catalogue(
    Sponsor.objects.select_related("event"),
    actions.SPONSOR_ADDED,
    actions.SPONSOR_CHANGED,
    actions.SPONSOR_REMOVED,
    follow=lambda *change: None,
)


def reorder_prizes(access: Access, *, prize_ids: Sequence[str]) -> None:
    """Put the prizes in the order in which they are filled, the top one first."""
    with access.writing(Permission.MANAGE) as log:
        prizes = {prize.external_id: prize for prize in access.event.prizes.all()}
        if sorted(prize_ids) != sorted(prizes):
            raise Invalid({"prizes": [_("Name each of the event's prizes once.")]})
        if list(prize_ids) != list(prizes):
            for position, prize_id in enumerate(prize_ids):
                prizes[prize_id].position = position
            Prize.objects.bulk_update(prizes.values(), ["position"])
            log.record(actions.PRIZES_ORDERED)
