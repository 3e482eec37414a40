"""The files of an entry's images. An upload is stored as it came, and a job resizes it."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django_tasks import task

from evenhand.core.images import BadPicture, Picture, placeholder
from evenhand.core.storage import read_stored
from submissions.models.drafts import ORIGINAL, SIZES, Image

# A viewer's request does the job's work early only if that is quick, and there is no rush.
QUICK_MEMORY, FEW_PENDING = 70_000_000, 30


@task(queue_name="pictures")
def resize_image(pk: int, original: str) -> None:
    """Replace an upload with its sizes."""
    for image in Image.objects.filter(pk=pk, is_pending=True).select_related("event"):
        with suppress(FileNotFoundError):  # The team has just removed it.
            for size, data in _encode(_original(image), SIZES).items():
                default_storage.delete(image.stored_as(size))  # A killed job may have left it.
                default_storage.save(image.stored_as(size), ContentFile(data))
            if not Image.objects.filter(pk=pk).update(is_pending=False):
                delete_files(image)
    default_storage.delete(original)


def read_image(image: Image, size: str) -> bytes:
    """Return the bytes that are stored for this size, or that will be."""
    if image.is_pending:
        with suppress(FileNotFoundError):  # The job has just finished.
            return _encode(_original(image), SIZES)[size]
    return read_stored(image.stored_as(size))


def open_for_viewer(image: Image, size: str) -> IO[bytes] | None:
    """Return the file to show, or None if the viewer has to wait for the job."""
    if image.is_pending:
        if Image.objects.filter(is_pending=True).count() > FEW_PENDING:
            return None
        with suppress(FileNotFoundError):
            if (picture := _original(image)).memory > QUICK_MEMORY:
                return None
            return io.BytesIO(_encode(picture, {size: SIZES[size]})[size])
    return default_storage.open(image.stored_as(size))


def delete_files(*images: Image) -> None:
    for image in images:
        for size in [*SIZES, ORIGINAL]:
            default_storage.delete(image.stored_as(size))


def _original(image: Image) -> Picture:
    return Picture(read_stored(image.stored_as(ORIGINAL)))


def _encode(picture: Picture, sizes: Mapping[str, int]) -> dict[str, bytes]:
    try:
        return picture.encode(sizes)
    except BadPicture:  # The damage did not show until now, when a receipt may name the image.
        return dict.fromkeys(sizes, placeholder(_("This picture's file was damaged.")))
