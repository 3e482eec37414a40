"""The logo and the entries' images.

An upload is written afresh, but doing so again would lose detail with every move. So a picture
is kept byte for byte, provided that it is what an upload leaves: WebP, and nothing but pixels.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext as _
from PIL import Image as Pillow

from evenhand.core.errors import BadFile
from evenhand.core.storage import read_stored
from events.models import Event
from events.services.events import LOGO_SIZE
from submissions.models import Image
from submissions.models.drafts import SIZES
from submissions.pictures import read_image

LOGO = "pictures/logo.webp"
MAX_BYTES = 8 * 2**20
PIXEL_CHUNKS = {b"VP8X", b"ALPH", b"VP8 ", b"VP8L"}


@dataclass(frozen=True)
class ArchivedPicture:
    path: str  # In the archive.
    stored_as: str
    max_side: int
    read: Callable[[], bytes]

    def check(self, data: bytes) -> None:
        try:
            with Pillow.open(io.BytesIO(data), formats=["WEBP"]) as picture:
                if max(picture.size) <= self.max_side and set(_chunks(data)) <= PIXEL_CHUNKS:
                    picture.load()
                    return
        except (OSError, ValueError, Pillow.DecompressionBombError):
            pass
        message = _("%(path)s is not a plain WebP picture of up to %(max_side)d pixels a side.")
        raise BadFile([message % vars(self)])


def pictures_of(event: Event, images: Iterable[Image]) -> list[ArchivedPicture]:
    logo = ArchivedPicture(LOGO, event.logo, LOGO_SIZE, partial(read_stored, event.logo))
    return ([logo] if event.logo else []) + [
        ArchivedPicture(
            f"pictures/{image.external_id}-{size}.webp",
            image.stored_as(size),
            side,
            partial(read_image, image, size),
        )
        for image in images
        for size, side in SIZES.items()
    ]


def _chunks(data: bytes) -> Iterator[bytes]:
    """Yield the tags of a RIFF file's chunks. Anything that trails them reads as one more."""
    start = 12
    while start < len(data):
        yield data[start : start + 4]
        size = int.from_bytes(data[start + 4 : start + 8], "little")
        start += 8 + size + size % 2
