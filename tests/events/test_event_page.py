"""What an organizer puts on the event's page."""

import io
import re

import pytest
from PIL import Image

from events.models import Event, Sponsor
from tests.factories import make_picture
from tests.world import API, ROUND, Api, refusal, signed_in

PAGE = "/events/hack/"


@pytest.fixture
def api(world):
    return Api(world.organizer)


def test_a_schedule_has_an_item_for_each_line():
    event = Event(schedule="Sat 10:00 | Doors | tea\r\n\r\nSleep\nSun 10:00|Doors")
    items = [("Sat 10:00", "Doors | tea"), ("", "Sleep"), ("Sun 10:00", "Doors")]
    assert event.schedule_items == items


def test_the_page_shows_what_was_typed_as_text(api, client):
    api.patch(API, {"tagline": "<i>Ahoy", "place": "<i>Pier", "schedule": "<i>Noon | <i>Lunch"})
    api.post(f"{API}/prizes", {"name": "Best", "value": "<i>€5"})
    api.post(f"{API}/sponsors", {"name": "<i>Rope"})
    shown = re.findall(r">&lt;i&gt;([^<\s]+)|\s&lt;i&gt;(\w+)", client.get(PAGE).text)
    assert ["".join(each) for each in shown] == ["Pier", "Ahoy", "€5", "Noon", "Lunch", "Rope"]


def test_the_cover_is_shrunk_and_becomes_the_preview(api, client):
    url = api.upload("PUT", f"{API}/cover", file=make_picture(size=(3200, 1600))).json()[
        "cover_url"
    ]
    assert Image.open(io.BytesIO(b"".join(client.get(url)))).size == (1600, 800)
    assert f'og:image" content="http://127.0.0.1:8080{url}"' in client.get(PAGE).text
    api.delete(f"{API}/cover")
    assert url not in client.get(PAGE).text
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("website", ["javascript:alert(1)", "ftp://example.org", "example.org"])
def test_a_sponsors_website_is_a_web_address(api, website):
    answer = api.post(f"{API}/sponsors", {"name": "Rope", "website": website})
    assert refusal(answer) == (400, "invalid")


def test_the_admin_adds_a_sponsor_with_its_logo_or_not_at_all(world, client):
    organizer = signed_in(world.organizer)
    add = "/admin/events/sponsor/add/?_changelist_filters=event%3Dhack"
    broken = make_picture()
    broken.file.truncate(20)
    assert "not a whole JPEG" in organizer.post(add, {"name": "Rope", "logo_file": broken}).text
    assert not Sponsor.objects.exists()
    organizer.post(add, {"name": "Rope", "logo_file": make_picture()})
    url = Sponsor.objects.get().logo_url
    assert f'<img src="{url}"' in client.get(PAGE).text
    assert client.get(url)["Content-Type"] == "image/webp"


def test_a_clone_keeps_the_cover_and_the_sponsors(api, world):
    api.upload("PUT", f"{API}/cover", file=make_picture())
    id = api.post(f"{API}/sponsors", {"name": "Rope"}).json()["id"]
    api.upload("PUT", f"{API}/sponsors/{id}/logo", file=make_picture())
    api.post(
        f"{API}/clone", {"slug": "next", "name": "Next", "submissions_close": "2099-01-01T12:00Z"}
    )
    first, clone = (
        (event.cover, event.sponsors.get().logo)
        for event in Event.objects.filter(slug__in=["hack", "next"])
    )
    assert all(first)
    assert clone == first


def test_rounds_that_judge_alike_are_described_once(api, client):
    label = f"<strong>{api.get(f'{ROUND}/rubric').json()['criteria'][0]['label']}</strong>"
    api.post(f"{API}/rounds", {"name": "Final"})
    api.post(f"{API}/rounds", {"name": "Expo", "mode": "pairwise"})
    page = client.get(PAGE).text
    assert (page.count("How projects are judged"), page.count(label)) == (1, 1)
    assert re.findall("<h3>([^<]+)</h3>", page) == ["Judging, Final", "Expo"]
