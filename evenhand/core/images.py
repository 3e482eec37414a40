"""Checks uploaded pictures by their headers, and encodes them afresh as plain sRGB pixels."""

import io
import os
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock
from typing import IO, Any

from django.core.files import File
from django.http import FileResponse
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageCms, ImageDraw, ImageOps

from evenhand.core.errors import Invalid

MAX_BYTES = 15 * 2**20
MAX_SIDE, MAX_PIXELS = 20_000, 64_000_000
# What decoding one picture may take. A plain JPEG takes little, as it is shrunk on the way.
MAX_MEMORY = 200_000_000
BYTES_PER_PIXEL = {"JPEG": 1, "progressive JPEG": 8, "PNG": 8, "GIF": 8, "WebP": 16}
# A file can be made of millions of empty parts, or of thousands of passes over its pixels.
MAX_READS, MAX_JPEG_SCANS = 150_000, 500
# Pillow decodes all that EXIF points to, which can be thousands of times its own size.
MAX_EXIF_BYTES, EXIF_SEGMENT, MORE_PICTURES_SEGMENT = 2**16, b"Exif\0\0", b"MPF\0"
JPEG_SCAN, LAST_BYTES = b"\xff\xda", {"JPEG": b"\xff\xd9", "GIF": b"\0;"}

# libjpeg's own limit, for a file that needs all of its pixels at once without being progressive.
os.environ["JPEGMEM"] = f"{MAX_MEMORY // 10**6 + 10}M"
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")  # One for each damaged EXIF tag.
_decoding = Lock()


class BadPicture(Exception):
    pass


class Picture:
    """A picture whose header is within the limits. Only `encode` decodes it."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        with self._open() as source:
            kind = {"WEBP": "WebP"}.get(source.format, source.format)
            if kind in LAST_BYTES and data.rfind(LAST_BYTES[kind], source.fp.tell()) < 0:
                raise EOFError
            if kind == "JPEG" and data.count(JPEG_SCAN) > MAX_JPEG_SCANS:
                raise ValueError
            kind = "progressive JPEG" if "progression" in source.info else kind
            self.size, pixels = source.size, source.width * source.height
            self.orientation = _orientation(source.info.get("exif", b""))
            source.verify()
        self.memory = pixels * BYTES_PER_PIXEL[kind]
        if pixels > (limit := min(MAX_PIXELS, MAX_MEMORY // BYTES_PER_PIXEL[kind])):
            message = _("It has more than %(limit)g megapixels, which is the most for a %(kind)s.")
            raise BadPicture(message % {"limit": limit / 10**6, "kind": kind})
        if max(self.size) > MAX_SIDE:
            raise BadPicture(_("It is more than %d pixels long.") % MAX_SIDE)

    def size_within(self, side: int) -> tuple[int, int]:
        """Return its width and height once it is upright and shrunk."""
        width, height = _fit(self.size, side)
        return (height, width) if self.orientation in (5, 6, 7, 8) else (width, height)

    def encode(self, sides: Mapping[str, int]) -> dict[str, bytes]:
        """Return its first frame as WebP within each side. A process decodes one at a time."""
        size = _fit(self.size, max(sides.values()))
        with _decoding, self._open() as source:
            profile = source.info.get("icc_profile")
            source.draft(None, size)
            image = _in_srgb(_shrink(_in_plain_mode(source), size), profile)
        image.info.clear()  # Cameras record where a photo was taken.
        image.getexif()[ExifTags.Base.Orientation] = self.orientation
        ImageOps.exif_transpose(image, in_place=True)
        return {name: _webp(_shrink(image, self.size_within(side))) for name, side in sides.items()}

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            yield Image.open(_BoundedReader(self.data), formats=["JPEG", "PNG", "WEBP", "GIF"])
        except Image.DecompressionBombError:
            raise BadPicture(_("It has more than %d megapixels.") % (MAX_PIXELS // 10**6)) from None
        except MemoryError:
            raise
        except Exception:  # A damaged file makes Pillow raise nearly anything.
            raise BadPicture(_("It is not a whole JPEG, PNG, WebP or GIF picture.")) from None


@contextmanager
def uploaded_picture(upload: File[Any], *, field: str) -> Iterator[Picture]:
    """Yield the picture, and report whatever is wrong with it as an error of the field."""
    try:
        if upload.size > MAX_BYTES:
            raise BadPicture(_("It is larger than %d MB.") % (MAX_BYTES // 2**20))
        upload.seek(0)
        yield Picture(upload.read())
    except BadPicture as problem:
        raise Invalid({field: [f"{upload.name}: {problem}"]}) from None


@cache
def placeholder(text: str) -> bytes:
    image = Image.new("RGB", (560, 315), "gainsboro")
    ImageDraw.Draw(image).text((280, 157), text, "black", anchor="mm", font_size=30)
    return _webp(image)


def picture_response(file: IO[bytes]) -> FileResponse:
    # A name is never reused, so the viewer's own browser may keep the file.
    headers = {"Cache-Control": "private, max-age=86400"}
    return FileResponse(file, content_type="image/webp", headers=headers)


class _BoundedReader(io.BytesIO):
    """Counts reads, and blanks the JPEG segments that Pillow would parse and we do not need."""

    reads = 0
    unwanted: tuple[bytes, ...] = (MORE_PICTURES_SEGMENT,)

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > MAX_READS:
            raise ValueError
        if (data := super().read(size)).startswith(self.unwanted):
            return bytes(len(data))
        if data.startswith(EXIF_SEGMENT):  # The first has the orientation.
            self.unwanted = MORE_PICTURES_SEGMENT, EXIF_SEGMENT
        return data


def _orientation(data: bytes) -> int:
    exif = Image.Exif()
    with suppress(SyntaxError, struct.error):  # A browser shows it as it is, too.
        exif.load(data[:MAX_EXIF_BYTES])
    found = exif.get(ExifTags.Base.Orientation)
    return found if isinstance(found, int) and 1 <= found <= 8 else 1


def _fit(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(side / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _in_plain_mode(source: Image.Image) -> Image.Image:
    """Return it in a mode that resizes well, and free the source if that takes a copy."""
    if source.mode in ("RGBA", "CMYK") or (
        source.mode in ("RGB", "L") and not source.has_transparency_data
    ):
        return source
    if source.mode.startswith("I"):  # Converting would clip 16-bit greys to white.
        image = source.point(lambda value: value / 256).convert("L")
    else:
        image = source.convert("RGBA" if source.has_transparency_data else "RGB")
    source.close()
    return image


def _shrink(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    # As sharp as the default when shrinking, in half the time.
    return image.resize(size, Image.Resampling.HAMMING, reducing_gap=1)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError):  # Browsers ignore a profile that does not fit, too.
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image.convert(mode)


def _webp(image: Image.Image) -> bytes:
    image.save(buffer := io.BytesIO(), "WEBP", quality=82, method=0)
    return buffer.getvalue()
