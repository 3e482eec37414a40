import io
from xml.etree import ElementTree

from PIL import Image, ImageColor

from evenhand.core.covers import GOLD, INK, cover_png, cover_svg, seed_of

SEEDS = [seed_of(f"Entry {number}") for number in range(200)]


def colours(png):
    return {colour for _count, colour in Image.open(io.BytesIO(png)).convert("RGB").getcolors()}


def test_each_name_has_a_small_cover_of_its_own_which_stays_the_same():
    covers = [cover_svg(seed) for seed in SEEDS]
    assert len(set(covers)) == len(SEEDS)
    assert max(map(len, covers)) < 2500
    assert [cover_svg.__wrapped__(seed) for seed in SEEDS] == covers


def test_the_picture_has_the_colours_of_the_drawing_and_a_winners_has_a_medal():
    medal = {ImageColor.getrgb(GOLD), ImageColor.getrgb(INK)}
    for seed in SEEDS[:10]:
        paths = ElementTree.fromstring(cover_svg(seed))
        assert colours(cover_png(seed)) == {ImageColor.getrgb(path.get("fill")) for path in paths}
        assert colours(cover_png(seed, medal=True)) >= medal
