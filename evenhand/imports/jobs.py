from functools import partial
from typing import Any

from django.db.models import QuerySet
from django_tasks import task

from evenhand.core.errors import BadFile, Refusal
from evenhand.core.progress import Progress, progress_file
from evenhand.core.tabular.findings import abridged
from evenhand.imports.importing import apply_import, read_batch
from evenhand.imports.models import FileImport
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.answers import AnswerReader
from evenhand.imports.reading.files import layout_of
from evenhand.imports.report import ImportReport
from events.access import Permission, authorize
from judging.scoresheets.excerpt import make_excerpt
from judging.scoresheets.source import SourceFile

State = FileImport.State


@task()
def process_import(pk: int, turn: int) -> None:
    """Preview or import the file, as its state says. Once either is stored, this turn is over."""
    due = FileImport.objects.filter(pk=pk, turn=turn, state__in=[State.READING, State.IMPORTING])
    for file_import in due.select_related("event", "asked_by"):
        try:
            with progress_file(file_import.job_name) as progress:
                _process(file_import, due, progress)
        except Exception:
            due.update(state=State.FAILED)
            raise


def _process(file_import: FileImport, due: QuerySet[FileImport], progress: Progress) -> None:
    source = SourceFile.from_bytes(bytes(file_import.source))
    options, problems = ImportOptions.from_mapping(file_import.options), []

    def run(**how: Any) -> ImportReport:
        access = authorize(file_import.asked_by, file_import.event.slug, Permission.MANAGE)
        batch = read_batch(access.event, source, options)
        return apply_import(access, batch, options, progress=progress, **how)

    if file_import.state == State.IMPORTING:
        try:
            # Claimed in the import's transaction, so that it happens exactly once.
            claim = partial(due.update, state=State.IMPORTED, source=b"", excerpt=None)
            run(previewed=file_import.digest, claim=claim)
            return
        except Refusal as refusal:
            problems = _messages(refusal)  # They are shown above a new preview.
    try:
        state, report, refused = State.PREVIEWED, run(dry_run=True), None
    except Refusal as refusal:
        state, report, problems, refused = State.UNREADABLE, None, _messages(refusal), refusal
    answers = AnswerReader.of(file_import.event)
    layout = partial(layout_of, source, options, answers)
    excerpt = make_excerpt(source, layout, options, refused, answers.match)
    due.update(state=state, report=report, problems=problems, excerpt=excerpt)


def _messages(refusal: Refusal) -> list[str]:
    return abridged(refusal.problems) if isinstance(refusal, BadFile) else [str(refusal)]
