"""The operator's import, from a file on disk. Only this one may create an event."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.archives.container import is_archive
from evenhand.archives.restoring import restore_event
from evenhand.core.errors import Refusal
from evenhand.core.progress import Progress
from evenhand.core.tabular.reader import MAX_BYTES
from evenhand.imports.batch import Batch
from evenhand.imports.dogfood import event_of, stored_already
from evenhand.imports.importing import carry_out, found_event, preview, read_for
from evenhand.imports.options import Options
from evenhand.imports.reading.dogfood import dogfood_batch
from evenhand.imports.reading.source import Source
from evenhand.imports.report import ImportReport, counts_only
from events.access import Access
from events.models import Event, new_external_id
from judging.scoresheets.dogfood import DogfoodFile, read_dogfood


class Result(NamedTuple):
    event: Event
    is_new: bool
    report: ImportReport


@dataclass(frozen=True, kw_only=True)
class Order:
    slug: str | None
    visibility: str | None  # Only for an event that the import creates.
    dry_run: bool
    options: Options
    progress: Progress

    def run(self, file: IO[bytes], lists: Mapping[str, bytes]) -> Result:
        if is_archive(file):
            return self._restore(file)
        source = Source.open(file.read(MAX_BYTES + 1), sheet=self.options.sheet, **lists)
        if source.document:
            return self._load(read_dogfood(source.document))
        if not (self.slug or self.dry_run):
            raise Refusal(_("Say which event this is for with --event SLUG. A new one is a draft."))
        slug = self.slug or f"new-{new_external_id()}"
        event = self._named() or Event(slug=slug, name=slug, submissions_close=timezone.now())
        return self._bring_in(event, read_for(event, source, self.options))

    def _named(self) -> Event | None:
        return Event.objects.filter(slug=self.slug).first() if self.slug else None

    def _restore(self, file: IO[bytes]) -> Result:
        restored = restore_event(
            file,
            slug=self.slug,
            visibility=self.visibility,
            dry_run=self.dry_run,
            progress=self.progress,
        )
        report = counts_only(restored.counts, restored.warnings)
        return Result(restored.event, restored.created, report)

    def _load(self, file: DogfoodFile) -> Result:
        event = self._named() or event_of(file, slug=self.slug or file.event.id)
        if not self.slug and (stored := stored_already(event)):
            counts = {"projects": stored.projects.count(), "people": stored.people.count()}
            return Result(stored, False, counts_only(counts, []))
        return self._bring_in(event, dogfood_batch(file, skip_invalid=self.options.skip_invalid))

    def _bring_in(self, event: Event, batch: Batch) -> Result:
        if not event.pk:
            event.visibility = self.visibility or Event.Visibility.DRAFT
            report = found_event(
                event, batch, self.options, dry_run=self.dry_run, progress=self.progress
            )
            return Result(event, True, report)
        if self.visibility not in (None, event.visibility):
            batch.findings.warnings.append(_("--visibility does not change an existing event."))
        access = Access.for_operator(event)
        if self.dry_run:
            return Result(event, False, preview(access, batch, self.options))
        return Result(event, False, carry_out(access, batch, self.options, progress=self.progress))
