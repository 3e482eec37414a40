from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from audit.models import Entry, Note
from events.models import Role, User
from events.services.people import reset_place
from tests.factories import PersonFactory
from tests.floor.phones import FLOOR, Phone, new_token, tap, with_badge
from tests.isolation.routes import Targets, all_routes
from tests.isolation.test_matrix import Visit
from tests.world import API, Api, body, confirmed, refusal, signed_in

ME = f"{API}/my/floor"


def badges(api):
    return {row["judge"]: row["url"] for row in api.get(f"{API}/badges").json()["results"]}


def test_the_link_keeps_its_long_token_from_the_server_and_is_not_used_up(expo):
    organizer = Api(expo.organizer)
    assert organizer.post(f"{API}/badges").json() == {"changed": 4}
    assert organizer.post(f"{API}/badges").json() == {"changed": 0}
    link = urlsplit(badges(organizer)["walk-in"])
    [token] = parse_qs(link.fragment)["badge"]
    assert (link.path, link.query, len(token)) == ("/floor/", "", 56)
    for _preview in range(2):
        assert "Harbour" not in body(Api().get(link.path))
        me = with_badge(token).get(ME)
        assert (me.json()["name"], me.json()["rounds"][0]["id"]) == ("Walk-In", "main")
        assert not me.cookies
    assert token in body(signed_in(expo.organizer).get("/admin/event/hack/badges/print/"))


def test_a_token_that_can_only_read_gets_no_links(expo):
    new_token(expo, expo.judge)
    assert set(badges(Api(expo.organizer, scope="read")).values()) == {None}


def test_a_badge_opens_the_phones_calls_and_nothing_else(world):
    targets = Targets(world)
    badge, visitor = with_badge(new_token(world, world.judge)), Api()
    opened = {
        route
        for route, parameters in all_routes().items()
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"]
        if route.startswith("api:")
        and route != "api:schema"
        and not Visit(badge, method, path := targets.path(route, parameters)).denied
        and Visit(visitor, method, path).denied
    }
    assert opened == {"api:own_floor", "api:floor_walk", "api:floor_entry", "api:own_announcements"}


def test_a_badge_is_for_one_event_even_if_that_is_a_draft(expo):
    PersonFactory(event=expo.other_event, role=Role.JUDGE, user=expo.judge.user)
    expo.change_event(visibility="draft")
    badge = with_badge(new_token(expo, expo.judge))
    assert badge.get(ME).status_code == 200
    assert refusal(badge.get("/api/v1/events/other/my/floor")) == (401, "invalid_badge")


ENDINGS = {
    "revoked": lambda world: Api(world.organizer).delete(f"{API}/badges/judge"),
    "revoked in the admin": lambda world: confirmed(
        signed_in(world.organizer), "/admin/event/hack/badges/", {"revoke": "judge"}
    ),
    "replaced": lambda world: new_token(world, world.judge),
    "access cancelled": lambda world: reset_place(world.boss, person_id="judge"),
    "account off": lambda world: User.objects.filter(places=world.judge).update(is_active=False),
    "demo off": lambda world: world.change_event(is_demo=True),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_badge_stops_working_at_once(expo, ending):
    phone = Phone(expo, expo.judge)
    ENDINGS[ending](expo)
    response = phone.api.post(f"{FLOOR}/walk", {"taps": [tap("score", phone.at)]})
    assert (refusal(response), expo.round.reviews.count()) == ((401, "invalid_badge"), 0)


def test_a_badge_expires_and_a_new_one_delivers_the_waiting_marks(expo, freeze):
    phone, now = Phone(expo, expo.judge), timezone.now()
    waiting = tap("score", phone.at)
    freeze(now + timedelta(days=2, hours=23))
    assert phone.api.get(ME).status_code == 200
    freeze(now + timedelta(days=3, minutes=1))
    assert refusal(phone.api.get(ME)) == (401, "invalid_badge")
    assert Phone(expo, expo.judge).send(waiting) == ["counted"]


def test_a_badge_that_is_printed_early_lasts_into_the_judging(expo):
    expo.change_round(opens_at=timezone.now() + timedelta(days=10))
    new_token(expo, expo.judge)
    assert expo.event.badges.get().expires_at == expo.round.opens_at + timedelta(days=3)


def test_an_altered_token_is_refused_and_never_logged(expo):
    token, other = new_token(expo, expo.judge), new_token(expo, expo.peer)
    badge_id, signature = token.split(".")
    for wrong in [badge_id, token[:-1], f"{other[:12]}.{signature}", "", "\0", "é"]:
        assert refusal(with_badge(wrong).get(ME)) == (401, "invalid_badge")
    logged = str([*Entry.objects.values(), *Note.objects.values()])
    assert "invalid_badge" in logged
    assert badge_id not in logged
    assert signature[:20] not in logged


def test_a_judge_who_is_signed_in_needs_no_badge(expo):
    browser = signed_in(expo.judge)
    sent_to = browser.get("/events/hack/floor/main/")["Location"]
    assert sent_to == "/floor/#event=hack&round=main&badge="
    assert "csrftoken" in browser.get(ME).cookies
    assert Api(expo.judge).post(f"{FLOOR}/walk").json()["state"] == "judging"


def test_a_badge_survives_its_judges_first_address(expo):
    api, walk_in = Api(expo.organizer), f"{API}/people/walk-in"
    api.patch(walk_in, {"email": ""})
    expo.walk_in.refresh_from_db()
    badge = with_badge(new_token(expo, expo.walk_in))
    assert api.patch(walk_in, {"email": "first@example.org"}).status_code == 200
    assert badge.get(ME).status_code == 200
