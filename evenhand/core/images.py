"""Decodes uploaded pictures and encodes them afresh, so that only pixels are served."""

import io
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from evenhand.core.errors import Invalid

MAX_BYTES = 15 * 2**20
MAX_PIXELS = 64_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF"]


@dataclass(frozen=True)
class Picture:
    image: Image.Image

    def encoded(self, *, within: int) -> ContentFile[bytes]:
        smaller = self.image.copy()
        _shrink(smaller, within)
        smaller.info.clear()  # Cameras record where a photo was taken.
        buffer = io.BytesIO()
        smaller.save(buffer, "WEBP", quality=82, method=2)
        return ContentFile(buffer.getvalue())


def read_picture(upload: File[Any], *, field: str, within: int) -> Picture:
    def refusal(message: str) -> Invalid:
        return Invalid({field: [f"{upload.name}: {message}"]})

    too_many_pixels = refusal(_("It has more than %d megapixels.") % (MAX_PIXELS // 10**6))
    if upload.size > MAX_BYTES:
        raise refusal(_("It is larger than %d MB.") % (MAX_BYTES // 2**20))
    try:
        source = Image.open(upload, formats=FORMATS)
        if source.width * source.height > MAX_PIXELS:
            raise too_many_pixels
        source.draft("RGB", (within, within))  # A JPEG decodes much faster at a smaller size.
        upright = ImageOps.exif_transpose(source)
        if upright.mode.startswith("I"):  # Converting would clip 16-bit greys to white.
            upright = upright.point(lambda value: value / 256)
        image = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
        _shrink(image, within)
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError):
        raise refusal(_("It is not a whole JPEG, PNG, WebP or GIF picture.")) from None
    return Picture(image)


def _shrink(image: Image.Image, within: int) -> None:
    # As sharp as the default when shrinking, in half the time. Pictures are most of a deadline.
    image.thumbnail((within, within), Image.Resampling.HAMMING, reducing_gap=1)


def picture_response(name: str) -> FileResponse:
    # A name is never reused, so the viewer's own browser may keep the file.
    headers = {"Cache-Control": "private, max-age=86400"}
    return FileResponse(default_storage.open(name), content_type="image/webp", headers=headers)
