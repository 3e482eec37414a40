"""The operator's import, from a file on disk. Only this one may create an event."""

from collections.abc import Mapping
from typing import IO, Any

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.archives.container import is_archive
from evenhand.archives.restoring import restore_event
from evenhand.core.errors import Refusal
from evenhand.core.progress import Progress
from evenhand.imports.dogfood import ImportResult, build_event, find_imported_event
from evenhand.imports.importing import apply_import, read_batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.dogfood import dogfood_batch
from evenhand.imports.report import report_of_counts
from events.access import Access
from events.models import Event, new_external_id
from judging.scoresheets.dogfood import read_dogfood
from judging.scoresheets.source import SourceFile


def import_file(
    file: IO[bytes],
    given: Mapping[str, Any],
    *,
    slug: str | None,
    visibility: str | None,
    dry_run: bool,
    progress: Progress,
) -> ImportResult:
    """Import a file into the event of this slug, or a new one, which alone takes `visibility`."""
    if is_archive(file):
        restored = restore_event(
            file, slug=slug, visibility=visibility, dry_run=dry_run, progress=progress
        )
        report = report_of_counts(restored.counts, restored.warnings)
        return ImportResult(restored.event, restored.created, report)
    source, options = SourceFile.open(file, **given), ImportOptions.from_mapping(given)
    event = Event.objects.filter(slug=slug).first() if slug else None
    if source.document:
        document = read_dogfood(source.document)
        event = event or build_event(document, slug=slug or document.event.id)
        if not slug and (result := find_imported_event(event)):
            return result
        batch = dogfood_batch(document, skip_invalid=options.skip_invalid)
    elif slug or dry_run:
        slug = slug or f"new-{new_external_id()}"
        event = event or Event(slug=slug, name=slug, submissions_close=timezone.now())
        batch = read_batch(event, source, options)
    else:
        raise Refusal(_("Say which event this is for with --event SLUG. A new one is a draft."))
    access, is_new = Access.for_operator(event), not event.pk
    if is_new:
        event.visibility = visibility or Event.Visibility.DRAFT
    elif visibility not in (None, event.visibility):
        batch.findings.warnings.append(_("--visibility does not change an existing event."))
    report = apply_import(access, batch, options, dry_run=dry_run, progress=progress)
    return ImportResult(event, is_new, report)
