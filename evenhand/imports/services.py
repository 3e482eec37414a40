"""An organizer's import: upload, look at the preview, answer its questions, confirm."""

from collections.abc import Mapping
from datetime import timedelta
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from evenhand.archives.container import is_archive
from evenhand.core.errors import BadFile, Conflict, Forbidden
from evenhand.core.tabular.reader import MAX_BYTES
from evenhand.imports import selectors
from evenhand.imports.jobs import work_on
from evenhand.imports.models import Arrival
from evenhand.imports.options import Options
from evenhand.imports.reading.source import Source
from events.access import Access, Permission
from events.models import User

KEPT_FOR, MOST_KEPT = timedelta(days=1), 20
# Rows of the file and projects of the event together. Beyond it, the work takes over a second.
LARGEST_AT_ONCE = 1000

Upload = UploadedFile[bytes]


def upload_file(
    access: Access,
    *,
    file: Upload,
    project_list: Upload | None = None,
    judge_list: Upload | None = None,
    sheet: str = "",
    **options: Any,
) -> Arrival:
    access.require_writable(Permission.MANAGE)
    if is_archive(file):
        message = _("This is an archive of a whole event. A site admin restores it as a new event.")
        raise BadFile([message])
    source = Source.open(
        _read(file), sheet=sheet, project_list=_read(project_list), judge_list=_read(judge_list)
    )
    packed = source.packed()
    with transaction.atomic():
        arrival = access.event.arrivals.create(
            name=file.name or "",
            source=packed,
            size=len(source),
            options=options,
            asked_by=_account(access),
        )
        oldest = selectors.arrivals(access).values_list("pk", flat=True)[MOST_KEPT:]
        _idle(Arrival.objects.filter(pk__in=list(oldest))).delete()
        forget.using(run_after=timezone.now() + KEPT_FOR).enqueue(arrival.pk)
    return _start(access, arrival, Arrival.State.READING)


def change_options(access: Access, *, import_id: str, changes: Mapping[str, Any]) -> Arrival:
    """Read the file again. Options that are not among the changes stay."""
    arrival = _changeable(access, import_id)
    Options.among(options := {**arrival.options, **changes})
    return _start(access, arrival, Arrival.State.READING, options=options)


def confirm(access: Access, *, import_id: str, digest: str = "") -> Arrival:
    """Do what the preview says, or nothing. Asking again changes nothing."""
    access.require_writable(Permission.MANAGE)
    arrival = selectors.arrival(access, import_id)
    if arrival.state in (Arrival.State.IMPORTING, Arrival.State.IMPORTED):
        return arrival
    if not arrival.is_ready:
        raise Conflict(_("The preview is not ready, or has open questions."), code="not_ready")
    if digest not in ("", arrival.digest):
        raise Conflict(_("The preview has changed. Look at the new one."), code="stale_preview")
    arrival = _start(access, arrival, Arrival.State.IMPORTING)
    if arrival.problems:
        raise Conflict(" ".join(arrival.problems), code="stale_preview")
    return arrival


def discard(access: Access, *, import_id: str) -> None:
    """Forget the file and its report. What it brought into the event stays."""
    access.require(Permission.MANAGE)
    arrival = selectors.arrival(access, import_id)
    if not _idle(Arrival.objects.filter(pk=arrival.pk)).delete()[0]:
        raise _under_way()


@task()
def forget(arrival_id: int) -> None:
    """Files and reports name people, who may since have asked to be erased."""
    Arrival.objects.filter(pk=arrival_id).delete()


def _start(access: Access, arrival: Arrival, state: str, **changes: Any) -> Arrival:
    is_large = arrival.size + access.event.projects.count() > LARGEST_AT_ONCE
    turn, unchanged = arrival.turn + 1, Arrival.objects.filter(pk=arrival.pk, turn=arrival.turn)
    with transaction.atomic():
        if not unchanged.update(
            state=state, turn=turn, asked_by=_account(access), problems=[], **changes
        ):
            raise Conflict(
                _("Somebody else is working on this file. Look again."), code="stale_preview"
            )
        # Queued even if it is done here, so that the death of this process cannot strand it.
        work_on.using(run_after=timezone.now() + timedelta(seconds=0 if is_large else 60)).enqueue(
            arrival.pk, turn
        )
    if not is_large:
        work_on.call(arrival.pk, turn)
    return selectors.arrival(access, arrival.external_id)


def _changeable(access: Access, import_id: str) -> Arrival:
    access.require_writable(Permission.MANAGE)
    arrival = selectors.arrival(access, import_id)
    if arrival.state in (Arrival.State.IMPORTING, Arrival.State.IMPORTED):
        raise _under_way()
    return arrival


def _idle(arrivals: QuerySet[Arrival]) -> QuerySet[Arrival]:
    return arrivals.exclude(state=Arrival.State.IMPORTING).defer("source")


def _under_way() -> Conflict:
    return Conflict(_("This import has been confirmed already."), code="confirmed")


def _account(access: Access) -> User:
    if access.user is None:
        raise Forbidden
    return access.user


def _read(file: IO[bytes] | None) -> bytes:
    return file.read(MAX_BYTES + 1) if file else b""
