from typing import Any

from django.db.models import QuerySet
from django_tasks import task

from evenhand.core.errors import BadFile, Refusal
from evenhand.core.progress import Progress, progress_file
from evenhand.core.tabular.findings import abridged
from evenhand.imports.excerpt import excerpt_of
from evenhand.imports.importing import carry_out, preview, read_for
from evenhand.imports.models import Arrival
from evenhand.imports.options import Options
from evenhand.imports.reading.source import Source
from events.access import Permission, authorize

State = Arrival.State


@task()
def work_on(arrival_id: int, turn: int) -> None:
    """Preview or import, as the state says. Once either is stored, this turn is over."""
    due = Arrival.objects.filter(
        pk=arrival_id, turn=turn, state__in=[State.READING, State.IMPORTING]
    )
    for arrival in due.select_related("event", "asked_by"):
        source, options = Source.unpacked(bytes(arrival.source)), Options.among(arrival.options)
        try:
            with progress_file(arrival.job_name) as progress:
                if arrival.state == State.READING:
                    due.update(**_previewed(arrival, source, options, progress))
                else:
                    _import(arrival, source, options, progress, due)
        except Exception:
            due.update(state=State.FAILED)
            raise


def _previewed(
    arrival: Arrival, source: Source, options: Options, progress: Progress
) -> dict[str, Any]:
    found: dict[str, Any] = {"excerpt": excerpt_of(source, options)}
    try:
        access = authorize(arrival.asked_by, arrival.event.slug, Permission.MANAGE)
        batch = read_for(access.event, source, options)
        progress(1, 2)
        return found | {"state": State.PREVIEWED, "report": preview(access, batch, options)}
    except Refusal as refusal:
        return found | {"state": State.UNREADABLE, "report": None, "problems": _told(refusal)}


def _import(
    arrival: Arrival, source: Source, options: Options, progress: Progress, due: QuerySet[Arrival]
) -> None:
    try:
        access = authorize(arrival.asked_by, arrival.event.slug, Permission.MANAGE)
        batch = read_for(access.event, source, options)
        with access.writing(Permission.MANAGE):
            # Under the lock and in the import's transaction, so that it happens exactly once.
            if due.update(state=State.IMPORTED, source=b"", excerpt=None):
                carry_out(access, batch, options, previewed=arrival.digest, progress=progress)
    except Refusal as refusal:
        due.update(**_previewed(arrival, source, options, progress) | {"problems": _told(refusal)})


def _told(refusal: Refusal) -> list[str]:
    return abridged(refusal.problems) if isinstance(refusal, BadFile) else [str(refusal)]
