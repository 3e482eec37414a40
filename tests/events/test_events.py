from datetime import UTC, datetime

from events.models import Event
from tests.world import API, Api, body, refusal, signed_in

NEW = {"slug": "spring", "name": "Spring", "submissions_close": "2030-05-01T18:00:00Z"}


def test_a_new_event_is_a_private_draft_with_a_track_a_round_and_a_rubric(world):
    assert Api(world.admin).post("/api/v1/events", NEW).status_code == 201
    event = Event.objects.get(slug="spring")
    assert (event.visibility, event.tracks.count()) == ("draft", 1)
    assert str(event.rounds.get().rubric) == "Impact 33%, Execution 33%, Originality 33%"
    assert refusal(Api(world.admin).post("/api/v1/events", NEW)) == (400, "invalid")


def test_an_unlisted_event_opens_by_link_but_is_not_listed(world, client):
    world.change_event(visibility="unlisted")
    assert client.get("/events/hack/").status_code == 200
    assert "Harbour Hack" not in body(client.get("/"))
    assert "Harbour Hack" in body(signed_in(world.judge).get("/"))


def test_times_show_in_the_events_zone_by_name(world, client):
    world.change_event(submissions_close=datetime(2030, 7, 1, 16, tzinfo=UTC))
    assert "Mon 1 Jul 2030, 18:00 CEST" in body(client.get("/events/hack/"))


def test_times_typed_in_the_admin_are_in_the_zone_chosen_on_the_form(world):
    form = {**NEW, "visibility": "draft", "time_zone": "Asia/Tokyo"}
    response = signed_in(world.admin).post(
        "/admin/events/event/add/", {**form, "submissions_close": "2030-05-01T18:00"}
    )
    assert response["Location"] == "/admin/event/spring/"
    assert Event.objects.get(slug="spring").submissions_close == datetime(2030, 5, 1, 9, tzinfo=UTC)


def test_a_form_left_open_does_not_undo_a_colleagues_change(world):
    shown = {
        "name": "Harbour Hack",
        "visibility": "public",
        "time_zone": "Europe/Berlin",
        "submissions_close": "2030-05-01T18:00",
    }
    Api(world.organizer).patch(API, {"submissions_close": "2031-01-01T00:00:00Z"})
    form = {**{f"initial-{name}": value for name, value in shown.items()}, **shown, "name": "New"}
    signed_in(world.organizer).post(f"/admin/events/event/{world.event.pk}/change/", form)
    world.event.refresh_from_db()
    assert (world.event.name, world.event.submissions_close.year) == ("New", 2031)


def test_bad_values_are_named_and_nothing_is_stored(world):
    api = Api(world.organizer)
    assert list(api.patch(API, {"name": "x", "time_zone": "Mars"}).json()["errors"]) == [
        "time_zone"
    ]
    late = api.patch(API, {"name": "x", "submissions_open": "2099-01-01T00:00:00Z"})
    assert late.json()["detail"] == "Submissions have to open before they close."
    assert (api.get(API).json()["name"], world.actions()) == ("Harbour Hack", [])


def test_tracks_are_added_once_and_kept_while_needed(world):
    api = Api(world.organizer)
    added = api.post(f"{API}/tracks", {"name": "Air"}).json()
    assert refusal(api.post(f"{API}/tracks", {"name": "AIR"})) == (400, "invalid")
    assert api.put(f"{API}/tracks/{added['id']}", {"name": "Sky"}).json()["name"] == "Sky"
    assert api.delete(f"{API}/tracks/{added['id']}").status_code == 204
    assert refusal(api.delete(f"{API}/tracks/land")) == (409, "track_in_use")
    last = Api(world.other_organizer).delete("/api/v1/events/other/tracks/elsewhere")
    assert refusal(last) == (409, "last_track")


def test_the_admin_says_why_a_track_cannot_go(world):
    path = f"/admin/events/track/{world.land.pk}/delete/"
    page = signed_in(world.organizer).post(path, {"post": "yes"}, follow=True)
    assert "This track has projects." in body(page)
