"""Generated covers: a few tiles in one palette, always the same for one name.

Pages get a cover as inline SVG, and link previews get the same one as a PNG.
"""

import io
import math
import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from PIL import Image, ImageDraw

from evenhand.core.hashing import sha256

# In half tiles, so that every corner and centre is a whole number.
WIDTH, HEIGHT = 12, 6
# The ground, a shade beside it, and three inks.
PALETTES = [
    ("#0f3d3e", "#175354", "#2a9d8f", "#e9c46a", "#f4efe1"),
    ("#1d2557", "#2a3474", "#5b6ee1", "#ff9e7d", "#e8e9ff"),
    ("#4a1942", "#632459", "#c2497d", "#ffb385", "#fde8ec"),
    ("#f6e7cb", "#efd7ac", "#e07a3f", "#b23a2e", "#2f3e46"),
    ("#12355b", "#1b4a7a", "#3fa7d6", "#fac05e", "#e6f2f8"),
    ("#dcebdd", "#c5dec9", "#5b9a6f", "#24513b", "#f2a65a"),
    ("#b8432f", "#c9573c", "#f29559", "#fbe3c2", "#47201f"),
    ("#e6e1f7", "#d4ccf0", "#8a72d6", "#3b2d7a", "#f6a6b2"),
    ("#22282e", "#313a43", "#ef6f6c", "#7fd1b9", "#f3efe6"),
    ("#f7cf5c", "#f3bd3e", "#e4683a", "#27406b", "#fff6dd"),
    ("#d8ecf3", "#bfdfeb", "#3d8fb3", "#153f59", "#f08a6c"),
    ("#2f4a2c", "#3f5f39", "#8fb356", "#f3d98b", "#f7f4e4"),
]
GOLD, INK, PAPER = "#f5c542", "#3d2b00", "#ffffff"

Point = tuple[float, float]


class Polygon(NamedTuple):
    points: list[Point]

    def path(self) -> str:
        return "M" + " ".join(f"{x:g} {y:g}" for x, y in self.points) + "Z"

    def outline(self) -> list[Point]:
        return self.points


class Sector(NamedTuple):
    """Part of a disc, in quarter turns clockwise from three o'clock."""

    centre: Point
    radius: float
    start: int
    quarters: int

    def path(self) -> str:
        rim = (self._at(self.start + step) for step in range(self.quarters + 1))
        first, *rest = (f"{round(x, 2):g} {round(y, 2):g}" for x, y in rim)
        arcs = "".join(f"A{self.radius:g} {self.radius:g} 0 0 1 {point}" for point in rest)
        return f"M{self.centre[0]:g} {self.centre[1]:g} {first}{arcs}Z"

    def outline(self) -> list[Point]:
        rim = [self._at(self.start + step / 32) for step in range(self.quarters * 32 + 1)]
        return [self.centre, *rim]

    def _at(self, turn: float) -> Point:
        (x, y), angle = self.centre, turn * math.pi / 2
        return x + self.radius * math.cos(angle), y + self.radius * math.sin(angle)


Layer = tuple[str, Polygon | Sector]


def seed_of(name: str) -> str:
    return sha256(name)[:6]


@lru_cache(maxsize=2048)
def cover_svg(seed: str) -> SafeString:
    """Colours are attributes, as the content security policy allows no inline style."""
    paths = ((colour, shape.path()) for colour, shape in _layers(seed))
    return format_html(
        '<svg class="cover" viewBox="0 0 {} {}" preserveAspectRatio="xMidYMid slice" '
        'aria-hidden="true">{}</svg>',
        WIDTH,
        HEIGHT,
        format_html_join("", '<path fill="{}" d="{}"/>', paths),
    )


@lru_cache(maxsize=64)
def cover_png(seed: str, *, medal: bool = False) -> bytes:
    """Return it at 1200 by 600 pixels. It has no words, so it tells nothing about its subject."""
    scale = 100
    image = Image.new("P", (WIDTH * scale, HEIGHT * scale))
    draw = ImageDraw.Draw(image)
    for colour, shape in [*_layers(seed), *(_medal() if medal else ())]:
        draw.polygon([(x * scale, y * scale) for x, y in shape.outline()], colour)
    image.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def _layers(seed: str) -> Iterator[Layer]:
    rng = random.Random(seed)
    ground, shade, *inks = rng.choice(PALETTES)
    yield ground, Polygon(_corners(0, 0, WIDTH, HEIGHT))
    left, top = rng.choice([2, 4, 6]), rng.choice([0, 2])
    yield from _tile(rng, left, top, 4, inks)
    for x in range(0, WIDTH, 2):
        for y in range(0, HEIGHT, 2):
            if not (left <= x < left + 4 and top <= y < top + 4):
                # Most tiles are quiet, which leaves the eye somewhere to rest.
                yield from _tile(rng, x, y, 2, inks if rng.random() < 0.4 else [shade])


def _tile(rng: random.Random, x: int, y: int, side: int, inks: list[str]) -> Iterator[Layer]:
    corners, turn = _corners(x, y, side, side), rng.randrange(4)
    centre, corner = (x + side / 2, y + side / 2), corners[turn]
    outer, inner = rng.choice(
        [
            (Sector(corner, side, turn, 1), Sector(corner, side / 2, turn, 1)),
            (Sector(centre, side / 2, 0, 4), Sector(centre, side / 4, 0, 4)),
            (Sector(centre, side / 2, 0, 4), Sector(centre, side / 2, turn, 2)),
            (Polygon(corners[:turn] + corners[turn + 1 :]), Sector(centre, side / 4, 0, 4)),
            (
                Sector(corner, side, turn, 1),
                Polygon([corners[turn - 1], corner, corners[turn - 3]]),
            ),
        ]
    )
    colours = rng.sample(inks, len(inks))
    yield from zip(colours, [outer, inner] if side > 2 or turn % 2 else [outer], strict=False)


def _corners(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _medal() -> Iterator[Layer]:
    x, y = centre = WIDTH / 2, HEIGHT / 2
    yield PAPER, Sector(centre, 2.1, 0, 4)
    yield GOLD, Sector(centre, 1.9, 0, 4)
    tips = [(0.55 if tip % 2 else 1.3, tip * math.pi / 5) for tip in range(10)]
    yield INK, Polygon([(x + r * math.sin(angle), y - r * math.cos(angle)) for r, angle in tips])
