"""Winners in the gallery and in link previews."""

import html
import re

import pytest
from django.db import connection

from evenhand.core.covers import cover_png, seed_of
from evenhand.results.models import Award
from events.cache import clear_caches
from tests.results.panel import Panel
from tests.world import API, ROUND, Api, signed_in

EVENT = "/events/hack/"
GALLERY, KITE, RESULTS = (EVENT + page for page in ["projects/", "projects/kite/", "results/"])


@pytest.fixture
def api(world):
    api = Api(world.organizer)
    prize = api.post(f"{API}/prizes", {"name": "Gull & <Tern>"}).json()["id"]
    api.post(f"{ROUND}/runs")
    api.put(f"{ROUND}/runs/1/awards/{prize}", {"chosen": ["kite"], "reason": "The panel met."})
    return api


def publish(api):
    assert api.post(f"{ROUND}/runs/1/publish").status_code < 300


def ribbons():
    cards = signed_in(None).get(GALLERY).text.split('<li class="card">')[1:]
    return {
        re.search(r'href="(\w+)/"', card)[1]: html.unescape(won[1])
        for card in cards
        if (won := re.search(r"Won: </span>([^<]+)", card))
    }


def preview(path, who=None):
    found = re.findall(r'property="og:(\w+)" content="([^"]*)"', signed_in(who).get(path).text)
    return {name: html.unescape(content) for name, content in found}


@pytest.mark.parametrize("path", [RESULTS, f"{API}/results", f"{API}/awards"])
def test_those_signed_in_share_one_reading_of_the_awards(world, api, path):
    def awards_are_read(who):
        asked = []
        with connection.execute_wrapper(lambda run, *query: asked.append(query[0]) or run(*query)):
            assert "Gull" in signed_in(who).get(path).text
        return any(Award._meta.db_table in str(sql) for sql in asked)

    publish(api)
    clear_caches()
    assert [awards_are_read(who) for who in (world.organizer, world.judge)] == [True, False]


def test_the_shared_winners_follow_a_change_at_once(world, api):
    publish(api)
    judge = signed_in(world.judge)
    assert f'class="title" href="{KITE}"' in judge.get(RESULTS).text
    api.post(f"{API}/rulings", {"project": "kite", "kind": "disqualify", "reason": "Copied"})
    assert '<span class="title">Kite</span>' in judge.get(RESULTS).text


def test_the_gallery_marks_a_winner_while_the_results_stand(api):
    assert ribbons() == {}
    publish(api)
    assert ribbons() == {"kite": "Gull & <Tern>"}
    api.post(f"{ROUND}/reopen", {"reason": "A late review"})
    assert ribbons() == {}


def test_a_preview_tells_of_a_win_once_it_is_published(api, client):
    assert preview(KITE)["title"] == "Kite"
    assert client.get(preview(KITE)["image"]).content == cover_png(seed_of("Kite"))
    assert preview(RESULTS) == {}
    publish(api)
    assert preview(KITE)["title"] == "Kite won Gull & <Tern>"
    assert client.get(preview(KITE)["image"]).content == cover_png(seed_of("Kite"), medal=True)
    assert preview(RESULTS)["title"] == "The winners of Harbour Hack"
    assert preview(RESULTS)["description"] == "Gull & <Tern>: Kite"


def test_what_is_not_public_has_no_preview(world, api):
    publish(api)
    api.patch(API, {"entries_visibility": "participants"})
    assert [bool(preview(page, world.organizer)) for page in (EVENT, KITE)] == [True, False]
    api.patch(API, {"entries_visibility": "public", "visibility": "draft"})
    assert [preview(page, world.organizer) for page in (EVENT, KITE, RESULTS)] == [{}, {}, {}]


def test_a_winners_tagline_is_shown_only_to_those_who_see_the_entries(world, api):
    publish(api)
    tagline = f'<span class="summary">{world.kite.version.summary}</span>'
    assert tagline in signed_in(None).get(RESULTS).text
    api.patch(API, {"entries_visibility": "participants"})
    assert tagline not in signed_in(None).get(RESULTS).text
    assert tagline in signed_in(world.participant).get(RESULTS).text


def test_the_gallery_marks_what_is_public_while_a_round_is_to_come(world):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first")
    panel.prizes("sea", kind="track", track=world.sea)
    panel.final(["first"], kite=5, loaf=3)
    panel.publish_round()
    assert ribbons() == {"buoy": "Sea"}


def test_a_medal_goes_by_its_place_on_its_ladder(world, client):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first", "second", "third", "fourth")
    panel.prizes("design", "pitch", is_place=False)
    panel.prizes("sea", kind="track", track=world.sea)
    panel.publish()
    metals = ["gold", "silver", "bronze", "pewter", "gold", "gold", "gold"]
    for path in (EVENT, RESULTS):
        assert re.findall(r'class="medal (\w+)"', client.get(path).text) == metals
    assert re.findall(r'class="tag won (\w+)"', client.get(f"{GALLERY}loaf/").text) == ["bronze"]
