"""Loads a DOGFOOD file as a new event, in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.imports.importing import found_event
from evenhand.imports.options import Options
from evenhand.imports.reading.dogfood import dogfood_batch
from events.models import Event
from judging.models import Criterion
from judging.scoresheets.dogfood import DogfoodFile
from submissions.models import Content


@dataclass(frozen=True)
class Imported:
    event: Event
    created: bool
    warnings: list[str] = field(default_factory=list)


def import_event(
    file: DogfoodFile,
    *,
    criteria: Sequence[Criterion] = (),
    more_content: Mapping[str, Content] | None = None,
    **settings: Any,
) -> Imported:
    """The keywords supply what the format lacks: a rubric, project texts, the event's fields."""
    event = event_of(file, **settings)
    if existing := stored_already(event):
        return Imported(existing, created=False)
    batch = dogfood_batch(file, criteria=criteria, more_content=more_content)
    return Imported(event, created=True, warnings=found_event(event, batch, Options())["warnings"])


def event_of(file: DogfoodFile, **settings: Any) -> Event:
    stated = {
        "slug": file.event.id,
        "name": file.event.name,
        "submissions_close": file.event.submissions_close,
    }
    return Event(source_hash=sha256(repr(replace(file, warnings=[]))), **stated | settings)


def stored_already(event: Event) -> Event | None:
    """The event that came from this very file. A file's own id never leads it into another."""
    existing = Event.objects.filter(slug=event.slug).first()
    if existing and existing.source_hash != event.source_hash:
        message = _(
            "Another event, or another version of this file, is already stored as %(slug)s. "
            "To update that event from this file, give import_event --event %(slug)s."
        )
        raise Conflict(message % {"slug": event.slug}, code="event_exists")
    return existing
