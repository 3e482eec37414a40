import io
import random
import struct
from contextlib import suppress

import pytest
from PIL import Image, ImageCms

from benchmarks.load.crowd import blank_webp, saved
from evenhand.core import images
from evenhand.core.images import BadPicture, Picture


def shown(data):
    return Image.open(io.BytesIO(Picture(data).encode({"size": 16})["size"]))


def display_p3():
    """sRGB's profile, with the primaries of Display P3 as adapted to D50."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(part * 2**16) for part in xyz))
    return bytes(profile)


def plain(mode, colour):
    return Image.new(mode, (32, 32), colour)


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        # In CSS Color 4, sRGB's red is color(display-p3 0.917 0.200 0.139).
        (saved(plain("RGB", (234, 51, 35)), "JPEG", icc_profile=display_p3()), (255, 0, 0)),
        (saved(plain("RGBA", (234, 51, 35, 99)), "PNG", icc_profile=display_p3()), (255, 0, 0, 99)),
        (saved(plain("RGB", (234, 51, 35)), "PNG", icc_profile=b"broken"), (234, 51, 35)),
        (saved(plain("L", 90), "JPEG", icc_profile=display_p3()), (90, 90, 90)),
        (saved(plain("CMYK", (255, 0, 0, 0)), "JPEG"), (0, 255, 255)),
        (saved(plain("I;16", 32768), "PNG"), (128, 128, 128)),
        (saved(plain("LA", (90, 99)), "PNG"), (90, 90, 90, 99)),
        (saved(plain("1", 1), "PNG"), (255, 255, 255)),
        (saved(plain("RGB", "red"), "GIF", append_images=[plain("RGB", "blue")]), (255, 0, 0)),
    ],
    ids=["p3", "p3 alpha", "broken", "unfit", "cmyk", "16 bits", "grey alpha", "1 bit", "frames"],
)
def test_a_picture_keeps_its_colour_and_loses_its_profile(data, colour):
    image = shown(data)
    assert image.getpixel((8, 8)) == pytest.approx(colour, abs=6)
    assert "icc_profile" not in image.info


def jpeg_claiming(side, **options):
    data = saved(plain("RGB", "red"), "JPEG", **options)
    return data.replace(struct.pack(">HHB", 32, 32, 3), struct.pack(">HHB", side, side, 3))


JPEG = saved(plain("RGB", "red"), "JPEG")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (blank_webp(8000), "12.5 megapixels, which is the most for a WebP"),
        (jpeg_claiming(8001), "64 megapixels, which is the most for a JPEG"),
        (jpeg_claiming(5001, progressive=True), "25 megapixels"),
        (jpeg_claiming(60_000), "64 megapixels"),
        (saved(Image.new("1", (5001, 5000)), "PNG"), "25 megapixels"),
        (saved(Image.new("1", (1, 20_001)), "PNG"), "20000 pixels long"),
        (JPEG[:-2] + images.JPEG_SCAN * 500 + JPEG[-2:], "not a whole"),
        (JPEG[:2] + b"\xff\xfe\0\2" * 60_000 + JPEG[2:], "not a whole"),
        *((saved(plain("RGB", "red"), k)[:-9], "not a whole") for k in ["JPEG", "GIF", "WEBP"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_costly_or_cut_picture_is_refused_by_its_header(data, cause):
    with pytest.raises(BadPicture, match=cause):
        Picture(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP"])
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_is_refused_or_has_the_size_that_was_promised(kind):
    exif, chance, accepted = Image.Exif(), random.Random(0), 0
    exif[0x0112] = 6
    whole = saved(Image.linear_gradient("L").resize((40, 20)), kind, exif=exif)
    for _attempt in range(100):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(BadPicture):
            assert shown(bytes(data)).size == Picture(bytes(data)).size_within(16)
            accepted += 1
    assert 0 < accepted < 100


def segment(marker, content):
    return marker + struct.pack(">H", len(content) + 2) + content


def directory(tag, kind, count, value):
    """A TIFF directory of one tag, whose values follow it unless they fit in `value`."""
    return b"II*\0\x08\0\0\0\1\0" + struct.pack("<HHIII", tag, kind, count, value, 0)


def test_only_a_jpegs_first_exif_segment_is_parsed_and_no_list_of_more_pictures():
    jpeg = saved(Image.new("RGB", (32, 16)), "JPEG")
    turned = segment(b"\xff\xe1", b"Exif\0\0" + directory(274, 3, 1, 6))
    more = segment(b"\xff\xe1", b"Exif\0\0" + bytes(1000)) * 100 + segment(b"\xff\xe2", b"MPF\0x")
    picture = Picture(jpeg[:2] + turned + more + jpeg[2:])
    with picture._open() as source:
        assert (len(source.info["exif"]), "mp" in source.info) == (len(turned) - 4, False)
    assert shown(picture.data).size == (8, 16)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL.TiffImagePlugin")
@pytest.mark.parametrize(
    "exif",
    [directory(274, 5, 20_000, 26) + b"\6\0\0\0\1\0\0\0" * 20_000, b"no directory", b"II*\0"],
    ids=["vast", "damaged", "cut"],
)
@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_a_picture_with_senseless_exif_is_shown_as_it_is(kind, exif):
    assert shown(saved(Image.new("RGB", (32, 16)), kind, exif=exif)).size == (16, 8)
