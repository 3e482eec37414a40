import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.models import Event
from events.models.events import ASK_FIELDS
from events.theme import accent_stylesheet, contrast
from tests.factories import make_picture
from tests.world import API, Api, body, refusal, signed_in

DEFAULTS = {
    "max_team_size": 4,
    "accent": "#0b665c",
    "entries_visibility": "public",
    "results_detail": "all",
    "language": "en",
    **dict.fromkeys(ASK_FIELDS, "optional"),
}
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
    form = {**NEW, "visibility": "draft", "time_zone": "Asia/Tokyo", **DEFAULTS}
    response = signed_in(world.admin).post(
        "/admin/events/event/add/", {**form, "submissions_close": "2030-05-01T18:00"}
    )
    assert response["Location"] == "/admin/event/spring/"
    assert Event.objects.get(slug="spring").submissions_close == datetime(2030, 5, 1, 9, tzinfo=UTC)


def test_a_form_left_open_does_not_undo_a_colleagues_change(world):
    shown = {
        **DEFAULTS,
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
    assert api.patch(f"{API}/tracks/{added['id']}", {"name": "Sky"}).json()["name"] == "Sky"
    assert api.delete(f"{API}/tracks/{added['id']}").status_code == 204
    assert refusal(api.delete(f"{API}/tracks/land")) == (409, "in_use")
    last = Api(world.other_organizer).delete("/api/v1/events/other/tracks/elsewhere")
    assert refusal(last) == (409, "last_track")


def test_the_admin_says_why_a_track_cannot_go(world):
    path = f"/admin/events/track/{world.land.pk}/delete/"
    page = signed_in(world.organizer).post(path, {"post": "yes"}, follow=True)
    assert "while there are projects that use it" in body(page)


def test_the_public_page_has_the_prizes_rules_logo_and_accent(world, client):
    api = Api(world.organizer)
    api.post(f"{API}/prizes", {"name": "Best at sea", "kind": "track", "track": "sea"})
    api.patch(API, {"rules": "Be **kind**.", "accent": "#FFEE00"})
    logo = api.upload("PUT", f"{API}/logo", file=make_picture()).json()["logo_url"]
    page = body(client.get("/events/hack/"))
    for shown in ["Best at sea", "<strong>kind</strong>", logo, "/accents/ffee00.css"]:
        assert shown in page
    assert client.get(logo)["Content-Type"] == "image/webp"


@given(st.binary(min_size=3, max_size=3))
def test_any_accent_can_be_read_in_light_and_dark(colour):
    on_light, on_dark, pale, deep = re.findall("#(\\w{6})", accent_stylesheet(colour.hex()))
    pairs = [(on_light, "ffffff"), (on_light, pale), (on_dark, "1a1e23"), (on_dark, deep)]
    pairs += [("1a1f24", pale), ("e9ecef", deep)]
    assert min(contrast(*pair) for pair in pairs) >= 4.5


@pytest.mark.parametrize(
    "prize",
    [
        {"kind": "track"},
        {"kind": "overall", "track": "sea"},
        {"kind": "track", "track": "elsewhere"},
    ],
)
def test_only_a_tracks_prize_has_a_track_and_from_this_event(world, prize):
    response = Api(world.organizer).post(f"{API}/prizes", {"name": "Best", **prize})
    assert list(response.json()["errors"]) == ["track"]


def test_a_clone_has_the_set_up_and_none_of_the_people_or_work(world):
    api = Api(world.organizer)
    api.post(f"{API}/prizes", {"name": "Best at sea", "kind": "track", "track": "sea"})
    api.post(f"{API}/questions", {"name": "Why?", "required": True})
    world.change_round(closes_at=world.event.submissions_close + timedelta(days=3), method="raw")
    api.put(f"{API}/archive")
    assert api.post(f"{API}/clone", NEW).json()["visibility"] == "draft"
    clone = Event.objects.get(slug="spring")
    assert [track.name for track in clone.tracks.all()] == ["Land", "Sea"]
    assert clone.prizes.get().track == clone.tracks.get(name="Sea")
    assert clone.questions.get().required
    round = clone.rounds.get()
    assert (round.closes_at.day, round.method) == (4, "raw")
    assert round.rubric.criteria == world.round.rubric.criteria
    assert [person.user for person in clone.people.all()] == [world.organizer.user]
    assert api.get("/api/v1/events/spring/scores").json()["count"] == clone.projects.count() == 0


def test_an_archived_event_can_be_browsed_but_not_changed(world, client):
    world.open_submissions()
    world.change_event(early_gallery=True)
    api = Api(world.organizer)
    api.put(f"{API}/archive")
    for response in [
        api.patch(API, {"name": ""}),
        api.delete(f"{API}/people/peer"),
        api.post(f"{API}/rounds/main/runs"),
        Api(world.participant).put(f"{API}/my/submission"),
        Api(world.judge).put(f"{API}/rounds/main/reviews/mend"),
        Api(world.stranger).post(f"{API}/registration"),
    ]:
        assert refusal(response) == (403, "archived")
    assert "Kite" in body(client.get("/events/hack/projects/"))
    api.delete(f"{API}/archive")
    assert api.patch(API, {"name": "Back"}).status_code == 200


def details_form(client, event):
    """The admin's form as a browser would send it back untouched."""
    html = body(client.get(f"/admin/events/event/{event.pk}/change/"))
    inputs = re.findall(
        r'<input type="(?!checkbox|submit|file)[^"]+" name="([^"]+)" value="([^"]*)"', html
    )
    selects = ["visibility", "time_zone", "entries_visibility", "results_detail", *ASK_FIELDS]
    selects.append("language")
    return dict(inputs) | {name: getattr(event, name) for name in selects}


@pytest.mark.parametrize("change", [{}, {"time_zone": "America/Los_Angeles"}])
def test_a_deadline_that_was_not_edited_stays_the_same_moment(world, change):
    deadline = datetime(2030, 5, 1, 23, 59, 59, tzinfo=UTC)
    world.change_event(submissions_close=deadline)
    client = signed_in(world.organizer)
    form = details_form(client, world.event) | change
    assert client.post(f"/admin/events/event/{world.event.pk}/change/", form).status_code == 302
    world.event.refresh_from_db()
    assert (world.event.submissions_close, world.event.time_zone) == (deadline, form["time_zone"])


@pytest.mark.parametrize("year", ["0001-01-01T00:00", "9999-12-31T23:59"])
def test_a_time_that_no_page_could_show_is_refused_everywhere(world, year):
    api, client, utc = Api(world.organizer), signed_in(world.organizer), f"{year}:00Z"
    form = details_form(client, world.event) | {"submissions_close": year}
    for response in [
        api.patch(API, {"submissions_close": utc}),
        api.patch(f"{API}/rounds/main", {"opens_at": utc}),
        api.post(f"{API}/clone", NEW | {"submissions_close": utc}),
        client.post(f"/admin/events/event/{world.event.pk}/change/", form),
        client.post("/admin/event/hack/clone/", NEW | {"submissions_close": year}),
    ]:
        assert "Give a year from 1970 to 2199." in body(response)


def test_the_deadline_cannot_pass_the_end_of_judging_or_move_under_published_results(world):
    api, later = Api(world.organizer), "2031-01-01T00:00:00Z"

    def objections():
        moved = api.patch(API, {"submissions_close": later})
        extended = api.put(f"{API}/teams/kite/extension", {"until": later, "reason": "x"})
        return [response.json()["detail"] for response in (moved, extended)]

    world.change_round(closes_at=datetime(2030, 1, 1, tzinfo=UTC))
    assert ["would close before it opens" in text for text in objections()] == [True, True]
    world.change_round(closes_at=None, published_at=world.event.submissions_close)
    assert ["Reopen that round first" in text for text in objections()] == [True, True]


def test_a_clone_keeps_its_times_of_day_across_summer_time(world):
    berlin = world.event.zone
    world.change_event(submissions_close=datetime(2030, 3, 20, 17, tzinfo=berlin))
    world.change_round(closes_at=datetime(2030, 4, 2, 12, tzinfo=berlin))
    Api(world.organizer).post(f"{API}/clone", NEW | {"submissions_close": "2030-06-20T17:00+02:00"})
    closes_at = Event.objects.get(slug="spring").rounds.get().closes_at
    assert closes_at == datetime(2030, 7, 3, 12, tzinfo=berlin)


def test_a_misspelt_field_is_named_and_not_ignored(world):
    assert list(Api(world.organizer).patch(API, {"nmae": "x"}).json()["errors"]) == ["nmae"]
