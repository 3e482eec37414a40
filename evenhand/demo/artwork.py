"""The pictures that the demo uploads, all made from generated covers."""

import io

from django.core.files import File
from PIL import Image, ImageDraw

from evenhand.core.covers import cover_png, seed_of
from events.access import Access
from events.services.catalogue import SPONSORS
from events.services.pictures import set_cover, set_sponsor_logo

SIDE = 400


def add_cover(operator: Access, seed: str) -> None:
    set_cover(operator, upload=File(io.BytesIO(cover_png(seed)), "cover.png"))


def add_sponsor(operator: Access, name: str) -> None:
    sponsor = SPONSORS.add(operator, values={"name": name, "website": "https://example.org/"})
    cover = Image.open(io.BytesIO(cover_png(seed_of(name))))
    logo, mask = cover.crop((SIDE, 0, 2 * SIDE, SIDE)).convert("RGB"), Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, SIDE, SIDE), SIDE // 4, "white")
    logo.putalpha(mask)
    logo.reduce(2).save(file := io.BytesIO(), "PNG")
    set_sponsor_logo(operator, row_id=sponsor.external_id, upload=File(file, "logo.png"))
