"""Restoring an uploaded archive, as a job that a page or a program can watch."""

from dataclasses import dataclass, field
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext as _
from django_tasks import TaskResultStatus, task
from django_tasks.exceptions import TaskResultDoesNotExist, TaskResultMismatch

from evenhand.archives.container import OpenArchive
from evenhand.archives.restoring import earlier_restore, restore_event
from evenhand.core.errors import NotFound, Refusal
from evenhand.core.progress import progress_file, read_progress
from events.access import Viewer, require_admin
from events.models import User, new_external_id


class RestoreState(models.TextChoices):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True)
class RestoreStatus:
    id: str
    state: str
    percent: int = 100
    event: str | None = None
    counts: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def start_restore(viewer: Viewer, *, file: File[Any], slug: str = "") -> RestoreStatus:
    """Queue a restore, after refusing what is wrong without unpacking the archive."""
    admin = require_admin(viewer)
    earlier_restore(OpenArchive(cast(IO[bytes], file)), slug=slug)
    name = f"restore-{new_external_id()}"
    default_storage.save(_path(name), file)
    return restore_status(viewer, restore_upload.enqueue(name, admin.pk, slug).id)


def restore_status(viewer: Viewer, restore_id: str) -> RestoreStatus:
    require_admin(viewer)
    try:
        job = restore_upload.get_result(restore_id)
    except (TaskResultDoesNotExist, TaskResultMismatch):
        raise NotFound from None
    if job.status == TaskResultStatus.SUCCESSFUL and job.return_value:
        return RestoreStatus(job.id, **job.return_value)
    if job.status == TaskResultStatus.FAILED:
        return RestoreStatus(
            job.id, RestoreState.FAILED, problems=[_("The server's log has the cause.")]
        )
    return RestoreStatus(job.id, RestoreState.RUNNING, read_progress(job.args[0]))


@task()
def restore_upload(name: str, admin_id: int, slug: str) -> dict[str, Any]:
    try:
        admin = require_admin(User.objects.filter(is_active=True).get(pk=admin_id))
        with default_storage.open(_path(name)) as file, progress_file(name) as progress:
            restored = restore_event(file, admin=admin, slug=slug, progress=progress)
    except Refusal as refusal:
        return {"state": RestoreState.FAILED, "problems": str(refusal).splitlines()}
    finally:
        default_storage.delete(_path(name))
    return {
        "state": RestoreState.DONE,
        "event": restored.event.slug,
        "counts": restored.counts,
        "warnings": restored.warnings,
    }


def _path(name: str) -> str:
    return f"restores/{name}.zip"
