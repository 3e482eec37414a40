"""Loads a DOGFOOD file as a new event, in one transaction."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.imports.importing import apply_import
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.dogfood import dogfood_batch
from evenhand.imports.report import ImportReport, report_of_counts
from events.access import Access
from events.models import Event
from judging.scoresheets.dogfood import DogfoodFile
from submissions.models import Content


class ImportResult(NamedTuple):
    event: Event
    is_new: bool
    report: ImportReport


def import_event(
    file: DogfoodFile, *, more_content: Mapping[str, Content] | None = None, **settings: Any
) -> ImportResult:
    """Create the file's event, once. The keywords add project texts and the event's fields."""
    event, batch = build_event(file, **settings), dogfood_batch(file)
    if result := find_imported_event(event):
        return result
    for project in batch.projects:
        project.content |= (more_content or {}).get(project.id, {})
    report = apply_import(Access.for_operator(event), batch, ImportOptions())
    return ImportResult(event, True, report)


def build_event(file: DogfoodFile, **settings: Any) -> Event:
    head = file.event
    stated = {"slug": head.id, "name": head.name, "submissions_close": head.submissions_close}
    return Event(source_hash=sha256(repr(replace(file, warnings=[]))), **stated | settings)


def find_imported_event(event: Event) -> ImportResult | None:
    """Return the stored event if it came from this very file, and refuse any other of its slug."""
    stored = Event.objects.filter(slug=event.slug).first()
    if stored is None:
        return None
    if stored.source_hash != event.source_hash:
        message = _(
            "Another event, or another version of this file, is already stored as %(slug)s. "
            "To update that event from this file, give import_event --event %(slug)s."
        )
        raise Conflict(message % {"slug": event.slug}, code="event_exists")
    counts = {"projects": stored.projects.count(), "people": stored.people.count()}
    return ImportResult(stored, False, report_of_counts(counts, []))
