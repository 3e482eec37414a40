"""An organizer's import: upload, look at the preview, answer its questions, confirm."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from evenhand.archives.container import is_archive
from evenhand.core.errors import BadFile, Conflict, Forbidden
from evenhand.core.transactions import writing
from evenhand.imports import selectors
from evenhand.imports.importing import apply_import, read_batch
from evenhand.imports.jobs import State, process_import
from evenhand.imports.models import FileImport
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ItemType
from events.access import Access, Permission
from events.models import User
from judging.scoresheets.fields import FileKind
from judging.scoresheets.packing import open_list, pack_upload

KEPT_FOR, MAX_KEPT = timedelta(days=1), 20
# Rows of the file and projects of the event together. Beyond it, the work takes over a second.
MAX_INLINE_ROWS = 1000
WIDE_ROW = 100  # Cells. A wider row counts as several.
MAX_JUDGE_LIST_BYTES = 2 * 2**20
INVITE_OPTIONS = {"kind": FileKind.JUDGES.value, "invite": True}


def upload_file(access: Access, *, file: UploadedFile[bytes], **given: Any) -> FileImport:
    access.require_writable(Permission.MANAGE)
    if is_archive(file):
        message = _("This is an archive of a whole event. A site admin restores it as a new event.")
        raise BadFile([message])
    packed = pack_upload(file, **given)
    options = {name: given[name] for name in INVITE_OPTIONS if name in given}
    with writing():
        file_import = access.event.imports.create(
            name=file.name or "",
            source=packed.data,
            size=max(packed.rows, packed.cells // WIDE_ROW),
            options=options,
            asked_by=_account(access),
        )
        oldest = selectors.imports(access).values_list("pk", flat=True)[MAX_KEPT:]
        _delete_unless_importing(*oldest)
        delete_expired_import.using(run_after=timezone.now() + KEPT_FOR).enqueue(file_import.pk)
    return _start(access, file_import, State.READING)


def change_options(access: Access, *, import_id: str, changes: Mapping[str, Any]) -> FileImport:
    """Read the file again. Options that are not among the changes stay."""
    access.require_writable(Permission.MANAGE)
    file_import = selectors.get_import(access, import_id)
    if file_import.is_confirmed:
        raise _confirmed_error()
    ImportOptions.from_mapping(options := {**file_import.options, **changes})
    return _start(access, file_import, State.READING, options=options)


def confirm_import(access: Access, *, import_id: str, digest: str = "") -> FileImport:
    """Do what the preview says, or nothing. Asking again changes nothing."""
    access.require_writable(Permission.MANAGE)
    file_import = selectors.get_import(access, import_id)
    if file_import.is_confirmed:
        return file_import
    if not file_import.is_ready:
        raise Conflict(_("The preview is not ready, or has open questions."), code="not_ready")
    if digest not in ("", file_import.digest):
        raise Conflict(_("The preview has changed. Look at the new one."), code="stale_preview")
    file_import = _start(access, file_import, State.IMPORTING)
    if file_import.problems:
        raise Conflict(" ".join(file_import.problems), code="stale_preview")
    return file_import


def discard_import(access: Access, *, import_id: str) -> None:
    """Delete the file and its report. What it brought into the event stays."""
    access.require(Permission.MANAGE)
    if not _delete_unless_importing(selectors.get_import(access, import_id).pk):
        raise _confirmed_error()


def invite_judges(access: Access, *, data: bytes) -> dict[str, Any]:
    """Import a list of judges in one step, with no preview, and mail the new ones."""
    access.require_writable(Permission.MANAGE)
    if len(data) > MAX_JUDGE_LIST_BYTES:
        raise BadFile([_("The file is larger than %d MB.") % (MAX_JUDGE_LIST_BYTES >> 20)])
    source, options = open_list(data), ImportOptions.from_mapping(INVITE_OPTIONS)
    if source.document:
        raise BadFile([_("A list of judges is a CSV or XLSX file.")])
    batch = read_batch(access.event, source, options)
    report = apply_import(access, batch, options)
    added = sum(t["created"] for t in report["tallies"] if t["thing"] == ItemType.JUDGES)
    updated = report["counts"][ItemType.JUDGES] - added
    return {"added": added, "updated": updated, "ignored_columns": batch.unused_columns}


@task()
def delete_expired_import(pk: int) -> None:
    """Delete a file and its report, as they name people who may since have asked to be erased."""
    FileImport.objects.filter(pk=pk).delete()


def _start(access: Access, file_import: FileImport, state: str, **changes: Any) -> FileImport:
    is_large = file_import.size + access.event.projects.count() > MAX_INLINE_ROWS
    pk, turn = file_import.pk, file_import.turn + 1
    changes |= {"state": state, "turn": turn, "asked_by": _account(access), "problems": []}
    with writing():
        if not FileImport.objects.filter(pk=pk, turn=file_import.turn).update(**changes):
            message = _("Somebody else is working on this file. Look again.")
            raise Conflict(message, code="stale_preview")
        # Queued even if it is done here, so that the death of this process cannot strand it.
        run_after = timezone.now() + timedelta(seconds=0 if is_large else 60)
        process_import.using(run_after=run_after).enqueue(pk, turn)
    if not is_large:
        process_import.call(pk, turn)
    return selectors.get_import(access, file_import.external_id)


@writing()
def _delete_unless_importing(*keys: int) -> int:
    idle = FileImport.objects.filter(pk__in=keys).exclude(state=State.IMPORTING)
    return idle.defer("source").delete()[0]


def _confirmed_error() -> Conflict:
    return Conflict(_("This import has been confirmed already."), code="confirmed")


def _account(access: Access) -> User:
    if access.user is None:
        raise Forbidden
    return access.user
