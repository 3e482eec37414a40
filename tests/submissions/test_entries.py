from datetime import timedelta

import pytest

from events.models import Role
from submissions.models import Project
from submissions.services import submit_project
from tests.concurrency import at_once
from tests.factories import make_project
from tests.world import API, Api, World, body, refusal, signed_in

PROJECTS = f"{API}/projects"
ENTRY = {"title": "Oar", "summary": "Rows.", "track": "sea"}
TICK = timedelta(microseconds=1)


@pytest.fixture
def newcomer(world):
    world.open_submissions()
    return world.person("newcomer", Role.PARTICIPANT)


def test_each_change_is_a_new_version_and_a_repeat_is_none(world, newcomer):
    api = Api(newcomer)
    first = api.post(PROJECTS, ENTRY).json()
    assert api.post(PROJECTS, ENTRY).json() == first
    assert refusal(api.post(PROJECTS, ENTRY | {"title": "Other"})) == (409, "already_submitted")
    second = api.put(f"{PROJECTS}/{first['id']}", ENTRY | {"title": "Oars"}).json()
    assert (first["version"], second["version"], second["track"]) == (1, 2, "sea")
    versions = Project.objects.get(external_id=first["id"]).versions.order_by("number")
    assert [version.title for version in versions] == ["Oar", "Oars"]


def test_a_double_click_makes_one_entry(committed):
    world = World()
    world.open_submissions()
    access = world.access(world.person("newcomer", Role.PARTICIPANT))
    entry = {"project_id": None, "track_id": "sea", "content": {"title": "Oar"}}
    assert len(set(at_once(*[lambda: submit_project(access, **entry)] * 4))) == 1
    assert world.actions() == ["team.formed", "project.submitted"]


def test_the_deadline_is_the_first_late_instant(world, newcomer, freeze):
    world.change_event(submissions_close=world.event.submissions_close - timedelta(hours=1))
    api = Api(newcomer)
    freeze(world.event.submissions_close)
    assert refusal(api.post(PROJECTS, ENTRY)) == (403, "submissions_closed")
    assert (
        refusal(api.generic("POST", PROJECTS, "{", "application/json"))[1] == "submissions_closed"
    )
    freeze(world.event.submissions_close - TICK)
    assert api.post(PROJECTS, ENTRY).status_code == 201


def test_a_late_form_keeps_what_was_typed(world):
    page = signed_in(world.participant).post("/events/hack/entry/", {"description": "Hours of it"})
    assert page.status_code == 403
    assert "Submissions have closed." in body(page)
    assert "Hours of it" in body(page)


@pytest.mark.parametrize(
    "wrong", [{"repo_url": "javascript:alert(1)"}, {"title": ""}, {"track": "elsewhere"}]
)
def test_a_wrong_field_is_named_and_nothing_is_stored(world, newcomer, wrong):
    assert list(Api(newcomer).post(PROJECTS, ENTRY | wrong).json()["errors"]) == list(wrong)
    assert not newcomer.teams.exists()


def test_markup_in_an_entry_stays_text(world, newcomer):
    script = "<script>alert(1)</script>"
    form = ENTRY | {"title": script, "summary": script, "description": script}
    page = body(signed_in(newcomer).post("/events/hack/entry/", form, follow=True))
    assert "Your entry is in." in page
    assert "<script" not in page


def test_entries_are_hidden_from_rivals_until_the_deadline(world, client):
    world.open_submissions()
    assert "Kite" not in body(client.get("/events/hack/projects/"))
    rival = Api(world.rival)
    assert refusal(rival.get(PROJECTS)) == (403, "gallery_not_open")
    assert rival.get(f"{PROJECTS}/kite").content == rival.get(f"{PROJECTS}/invented").content
    assert rival.get(f"{PROJECTS}/loaf").status_code == 200


def test_the_gallery_lists_each_standing_entry_once_and_filters_by_track(world, client):
    make_project(world.land, "kite-again", duplicate_of=world.kite)
    Project.objects.filter(pk=world.loaf.pk).update(status="withdrawn")
    assert [row["id"] for row in client.get(PROJECTS).json()["results"]] == ["kite", "mend", "buoy"]
    assert client.get("/events/hack/projects/loaf/").status_code == 404
    assert "ranked once" in body(client.get("/events/hack/projects/kite-again/"))
    page = body(client.get("/events/hack/projects/?track=sea"))
    assert ("Buoy" in page, "Kite" in page) == (True, False)
