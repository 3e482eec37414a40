"""A large event's archive or workbook, made by a job and kept for a while to be downloaded."""

from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django_tasks import task

from evenhand.archives.exporting import ArchiveExport
from evenhand.archives.workbook import write_workbook
from evenhand.core.progress import Progress
from events.access import Access
from events.models import Event, new_external_id
from judging.models import Review

KEPT_FOR = timedelta(hours=1)  # It names people, who may ask to be erased.
ROWS_PER_FILE = 20


def archive_size(event: Event) -> int:
    """Return the work of exporting the event, in projects and reviews."""
    rows = event.projects.count() + Review.objects.filter(round__event=event).count()
    return rows + ROWS_PER_FILE * (event.images.count() + event.attachments.count())


def store_archive(access: Access, progress: Progress) -> str:
    """Write the archive to storage, and return its name there."""
    with TemporaryFile() as file:
        file.writelines(ArchiveExport(access, progress=progress))
        return _store(file, "zip")


def store_workbook(access: Access, progress: Progress) -> str:
    with write_workbook(access, progress) as file:
        return _store(file, "xlsx")


def _store(file: IO[bytes], extension: str) -> str:
    name = f"exports/{new_external_id()}.{extension}"
    delete_archive.using(run_after=timezone.now() + KEPT_FOR).enqueue(name)
    return default_storage.save(name, File(file))


@task()
def delete_archive(name: str) -> None:
    default_storage.delete(name)
