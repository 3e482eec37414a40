"""The event's and its sponsors' pictures, the entries' images and the files that answer questions.

An uploaded picture is written afresh, but doing so again would lose detail with every move. So it
is kept byte for byte, provided that it is what an upload leaves: WebP, and nothing but pixels.
"""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image as Pillow

from evenhand.core.documents import MAX_MEGABYTES, check_document, extension_of
from evenhand.core.errors import BadFile
from evenhand.core.storage import read_stored
from events.models import Event, Sponsor
from events.services.pictures import COVER_SIZE, LOGO_SIZE
from submissions.models import Attachment, Image
from submissions.models.drafts import SIZES
from submissions.pictures import read_image

LOGO, COVER = "pictures/logo.webp", "pictures/cover.webp"
FOLDERS = ("pictures/", "files/")
MAX_PICTURE_BYTES = 8 * 2**20
PIXEL_CHUNKS = {b"VP8X", b"ALPH", b"VP8 ", b"VP8L"}


@dataclass(frozen=True)
class ArchivedFile:
    path: str  # In the archive.
    stored_as: str
    read: Callable[[], bytes]
    # Given the path and the bytes, raises BadFile unless an upload could have left them.
    check: Callable[[str, bytes], None]
    max_bytes: int = MAX_PICTURE_BYTES


def logo_of(sponsor: Sponsor) -> str:
    return f"pictures/{sponsor.external_id}-logo.webp"


def files_of(
    event: Event,
    sponsors: Iterable[Sponsor],
    images: Iterable[Image],
    attachments: Iterable[Attachment],
) -> list[ArchivedFile]:
    own = [
        ArchivedFile(path, name, partial(read_stored, name), partial(_check_picture, side))
        for path, name, side in [
            (LOGO, event.logo, LOGO_SIZE),
            (COVER, event.cover, COVER_SIZE),
            *((logo_of(sponsor), sponsor.logo, LOGO_SIZE) for sponsor in sponsors),
        ]
        if name
    ]
    pictures = [
        ArchivedFile(
            f"pictures/{image.external_id}-{size}.webp",
            image.stored_as(size),
            partial(read_image, image, size),
            partial(_check_picture, side),
        )
        for image in images
        for size, side in SIZES.items()
    ]
    documents = [
        ArchivedFile(
            f"files/{attachment.external_id}{extension_of(attachment.name)}",
            attachment.stored_as(),
            partial(read_stored, attachment.stored_as()),
            partial(_check_attachment, attachment),
            MAX_MEGABYTES * 2**20,
        )
        for attachment in attachments
    ]
    return own + pictures + documents


def _check_picture(max_side: int, path: str, data: bytes) -> None:
    try:
        with Pillow.open(io.BytesIO(data), formats=["WEBP"]) as picture:
            if max(picture.size) <= max_side and set(_chunks(data)) <= PIXEL_CHUNKS:
                picture.load()
                return
    except (OSError, ValueError, Pillow.DecompressionBombError):
        pass
    message = _("%(path)s is not a plain WebP picture of up to %(max_side)d pixels a side.")
    raise BadFile([message % {"path": path, "max_side": max_side}])


def _check_attachment(attachment: Attachment, path: str, data: bytes) -> None:
    if (hashlib.sha256(data).hexdigest(), len(data)) != (attachment.sha256, attachment.size):
        raise BadFile([_("%s is not the file that was uploaded.") % path])
    try:
        check_document(attachment.name, data)
    except ValidationError as error:
        raise BadFile([f"{path}: {text}" for text in error.messages]) from None


def _chunks(data: bytes) -> Iterator[bytes]:
    """Yield the tags of a RIFF file's chunks. Anything that trails them reads as one more."""
    start = 12
    while start < len(data):
        yield data[start : start + 4]
        size = int.from_bytes(data[start + 4 : start + 8], "little")
        start += 8 + size + size % 2
