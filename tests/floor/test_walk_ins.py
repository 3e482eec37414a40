import time
from urllib.parse import parse_qs, urlsplit

import pytest

from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from tests.floor.phones import FLOOR, tap, with_badge
from tests.world import API, ROUND, Api, body, refusal, signed_in


@pytest.fixture
def organizer(world):
    number_tables(world.access(world.organizer))
    set_on_floor(world.access(world.organizer), round_id="main", on=True)
    return Api(world.organizer)


def walk_in(organizer, name="Sam Okoro", round=ROUND):
    token = organizer.post(f"{round}/walk-in").json()["token"]
    badge = Api().post(f"{API}/walk-ins", {"token": token, "name": name}).json()
    return badge["judge"], with_badge(parse_qs(urlsplit(badge["url"]).fragment)["badge"][0])


def route(phone, *taps):
    return [card["project"] for card in phone.post(f"{FLOOR}/walk", {"taps": taps}).json()["route"]]


def test_a_walk_in_judges_that_round_and_no_other(world, organizer):
    values = {"name": "Final", "mode": "pairwise", "scope": "shortlist", "shortlist": ["kite"]}
    final = organizer.post(f"{API}/rounds", values).json()["id"]
    (_id, at_expo), (_id, at_final) = (
        walk_in(organizer, round=f"{API}/rounds/{r}") for r in ("main", final)
    )
    rounds = [phone.get(f"{API}/my/floor").json()["rounds"] for phone in (at_expo, at_final)]
    assert [[round["id"] for round in own] for own in rounds] == [["main"], [final]]
    assert refusal(at_final.post(f"{FLOOR}/walk")) == (403, "forbidden")
    assert world.round.panel().count() == 4


def test_a_code_expires_and_opens_no_other_event(world, organizer, monkeypatch):
    values = {"token": organizer.post(f"{ROUND}/walk-in").json()["token"], "name": "Sam"}
    answers = [Api().post(f"/api/v1/events/{slug}/walk-ins", values) for slug in ("other", "none")]
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    answers.append(Api().post(f"{API}/walk-ins", values))
    assert refusal(answers[0]) == (403, "walk_in_expired")
    assert len({answer.content for answer in answers}) == 1


def test_sending_the_form_twice_makes_one_judge_and_a_namesake_gets_their_own(
    world, organizer, client
):
    page = urlsplit(organizer.post(f"{ROUND}/walk-in").json()["url"]).path
    first, again, namesake = (client.post(page, {"name": "Sam", "key": key}) for key in "aab")
    assert first["Location"] == again["Location"] != namesake["Location"]
    assert world.round.judges.count() == 2


def test_a_walk_in_with_a_members_name_is_kept_from_that_team(world, organizer):
    world.round.reviews.all().delete()
    world.event.people.filter(pk=world.participant.pk).update(name="Rhea Voss")
    _id, phone = walk_in(organizer, "Dr. Rhea Voss")
    assert sorted(route(phone)) == ["buoy", "loaf", "mend"]
    screen = signed_in(world.organizer).get("/admin/event/hack/rounds/main/floor/walk-ins/")
    assert "May know a team" in body(screen)


def test_one_tap_removes_a_guest_with_their_marks(world, organizer):
    before = organizer.post(f"{ROUND}/runs").json()["number"]
    judge, phone = walk_in(organizer)
    route(phone, tap("score", route(phone)[0]))
    signed_in(world.organizer).post(f"/admin/event/hack/rounds/main/floor/walk-ins/{judge}/remove/")
    assert refusal(phone.post(f"{FLOOR}/walk")) == (401, "invalid_badge")
    after = organizer.post(f"{ROUND}/runs").json()["number"]
    tables = [
        body(organizer.get(f"{ROUND}/runs/{number}/results.csv")) for number in (before, after)
    ]
    assert tables[0] == tables[1]
    assert "Kite" in tables[0]
    assert world.round.reviews.submitted().filter(judge__external_id=judge).count() == 1


def test_the_screen_of_a_published_round_lists_its_guests_without_a_code(world, organizer):
    walk_in(organizer, "Rhea Voss")
    number = organizer.post(f"{ROUND}/runs").json()["number"]
    assert organizer.post(f"{ROUND}/runs/{number}/publish").status_code < 300
    screen = signed_in(world.organizer).get("/admin/event/hack/rounds/main/floor/walk-ins/")
    assert screen.status_code == 200
    assert "Rhea Voss" in body(screen)
    assert "Scan this" not in body(screen)
