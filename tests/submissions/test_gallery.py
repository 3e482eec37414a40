import csv

import pytest
from django.utils.http import urlencode

from tests.factories import make_picture, make_project
from tests.world import API, Api, body, refusal

PROJECTS = f"{API}/projects"


def test_entries_are_hidden_from_rivals_until_the_deadline(open_world, client):
    assert "Kite" not in body(client.get("/events/hack/projects/?q=kite"))
    rival = Api(open_world.rival)
    assert refusal(rival.get(PROJECTS)) == (403, "gallery_not_open")
    assert rival.get(f"{PROJECTS}/kite").content == rival.get(f"{PROJECTS}/invented").content
    assert rival.get(f"{PROJECTS}/loaf").status_code == 200


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "CREME brulee"}, ["creme"]),
        ({"q": "straße"}, ["creme"]),
        ({"q": "kïte"}, ["kite"]),
        ({"q": "team loaf"}, ["loaf"]),
        ({"q": "100%"}, ["creme"]),
        ({"q": "_"}, []),
        ({"q": "地図"}, ["creme"]),
        ({"tag": "C"}, ["creme"]),
        ({"tag": "map"}, []),
        ({"track": "sea"}, ["buoy", "creme"]),
        ({"track": "sea", "q": "buoy"}, ["buoy"]),
        ({"prize": "sailing"}, ["buoy", "creme"]),
        ({"prize": "sweet"}, ["creme"]),
        ({"prize": "invented"}, []),
    ],
)
def test_the_page_and_the_api_search_and_filter_alike(world, client, query, found):
    content = {"title": "Crème Brûlée", "summary": "100% Strasse", "tags": ["c", "Maps", "地図"]}
    creme = make_project(world.sea, "creme", content=content)
    creme.prizes.add(world.event.prizes.create(external_id="sweet", name="S", kind="opt_in"))
    world.event.prizes.create(external_id="sailing", name="T", kind="track", track=world.sea)
    assert [row["id"] for row in client.get(PROJECTS, query).json()["results"]] == found
    page = client.get(f"/events/hack/projects/?{urlencode(query)}")
    assert [card[0] for card in page.context["page"]] == found


def test_a_renamed_team_is_found_by_its_new_name(open_world, client):
    open_world.change_event(early_gallery=True)
    Api(open_world.participant).put(f"{API}/my/team", {"name": "Zephyr"})
    assert client.get(PROJECTS, {"q": "zephyr"}).json()["count"] == 1


def test_a_shared_link_previews_with_title_tagline_and_thumbnail(open_world, client):
    api = Api(open_world.participant)
    api.upload("POST", f"{API}/my/draft/images", file=make_picture(), thumbnail=True)
    thumbnail = api.put(f"{API}/my/submission").json()["thumbnail"]
    open_world.change_event(early_gallery=True)
    page = body(client.get("/events/hack/projects/kite/"))
    assert '<meta property="og:title" content="Kite">' in page
    assert (
        f'og:image" content="http://127.0.0.1:8080/events/hack/images/{thumbnail}/large.webp'
        in page
    )
    assert f"images/{thumbnail}/small.webp" in body(client.get("/events/hack/projects/"))


def test_registrations_teams_and_entries_export_as_csv(open_world):
    organizer, team = Api(open_world.organizer), Api(open_world.participant)
    question = organizer.post(f"{API}/questions", {"name": "Why?"}).json()["id"]
    team.patch(f"{API}/my/draft", {"tags": ["a", "b"], "answers": {question: "=1+1"}})
    team.put(f"{API}/my/submission")
    people, teams, entries = (
        {
            row["id"]: row
            for row in csv.DictReader(body(organizer.get(f"{API}/{name}.csv")).splitlines())
        }
        for name in ("registrations", "teams", "entries")
    )
    assert (people["teammate"]["team"], people["newcomer"]["team"]) == ("kite", "")
    assert teams["kite"]["members"] == "participant@people.example; teammate@people.example"
    assert [entries["kite"][column] for column in ("version", "tags", "Why?")] == [
        "2",
        "a; b",
        "'=1+1",
    ]
