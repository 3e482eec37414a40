import re

from django.utils.html import strip_tags

from tests.results.panel import BOARD, Panel
from tests.world import body, signed_in


def headings(page):
    return [strip_tags(found) for found in re.findall(r"<h[12].*?</h[12]>", body(page))]


def test_it_goes_from_the_smallest_prize_up_and_skips_what_is_not_awarded(world):
    panel = Panel(world, kite=5, buoy=3, loaf=1)
    panel.prizes("first", "second", "third")
    panel.rank()
    panel.decide("third", reason="Too few entries")
    organizer = signed_in(world.organizer)
    assert headings(organizer.get(f"{BOARD}ceremony/")) == [
        *("Harbour Hack", "Second", "Buoy", "First", "Kite", "Congratulations!")
    ]
    assert headings(organizer.get(f"{BOARD}ceremony/script/"))[1:] == ["1. Second", "2. First"]


def test_a_level_by_score_is_not_presented_in_the_order_of_its_scores(world):
    panel = Panel(world, kite=5, buoy=4, loaf=3)
    panel.prizes("gold", min_score=2)
    panel.rank()
    slides = signed_in(world.organizer).get(f"{BOARD}ceremony/")
    assert headings(slides)[2:5] == ["Loaf", "Kite", "Buoy"]


def test_it_names_no_winner_while_the_outcome_could_change(world):
    panel = Panel(world, kite=5, buoy=3, loaf=1)
    panel.prizes("first")
    panel.rank()
    panel.disqualify("loaf")
    page = signed_in(world.organizer).get(f"{BOARD}ceremony/")
    assert (headings(page), "Kite" in body(page)) == (["Not ready yet"], False)
