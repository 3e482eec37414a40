"""Changing or removing something that another feature rests on."""

import pytest
from django.utils import timezone

from judging.floor.models import Tap
from judging.services.rounds import add_round
from tests.factories import make_review
from tests.world import API, ROUND, Api, refusal
from voting.models import Poll, PublishedTally, Win


@pytest.fixture
def api(world):
    return Api(world.organizer)


@pytest.fixture
def prize(world):
    return world.event.prizes.create(external_id="p", name="Soil", kind="track", track=world.land)


def further_round(world, **values):
    return add_round(world.access(world.organizer), values={"name": "Final", **values})


def publish(api):
    number = api.post(f"{ROUND}/runs").json()["number"]
    assert api.post(f"{ROUND}/runs/{number}/publish").status_code == 201


def test_a_prize_stays_while_a_round_takes_its_projects_from_it(world, api, prize):
    round = further_round(world, scope="prizes", prizes=["p"])
    assert refusal(api.delete(f"{API}/prizes/p")) == (409, "in_use")
    assert set(round.projects()) == {world.kite, world.loaf, world.mend}

    api.patch(f"{API}/rounds/{round.external_id}", {"scope": "event"})
    assert api.delete(f"{API}/prizes/p").status_code == 204


def test_a_tie_break_does_not_lose_its_prize(world, api, prize):
    round = further_round(world, mode="pairwise", tie_break_for=prize)
    assert refusal(api.delete(f"{API}/prizes/p")) == (409, "in_use")
    round.refresh_from_db()
    assert round.tie_break_for == prize


def test_a_track_stays_while_a_round_takes_its_projects_from_it(world, api):
    air = world.event.tracks.create(external_id="air", name="Air")
    round = further_round(world, scope="tracks", tracks=["air"])
    assert refusal(api.delete(f"{API}/tracks/air")) == (409, "in_use")
    assert list(round.tracks.all()) == [air]


@pytest.mark.parametrize("change", [{"track": "sea"}, {"kind": "opt_in", "track": None}])
def test_changing_a_prize_takes_no_judged_project_out_of_its_round(world, api, prize, change):
    round = further_round(world, scope="prizes", prizes=["p"])
    make_review(round, world.judge, world.kite, [5, 5, 5])
    assert refusal(api.patch(f"{API}/prizes/p", change)) == (400, "invalid")
    assert set(round.projects()) == {world.kite, world.loaf, world.mend}
    assert api.patch(f"{API}/prizes/p", {"name": "Earth", "places": 2}).status_code == 200


def test_a_round_follows_its_prize_until_judges_have_work(world, api, prize):
    round = further_round(world, scope="prizes", prizes=["p"])
    assert api.patch(f"{API}/prizes/p", {"track": "sea"}).status_code == 200
    assert list(round.projects()) == [world.buoy]


@pytest.mark.parametrize(
    "claim",
    [lambda w, api: publish(api), lambda w, api: further_round(w, prizes=["p"])],
    ids=["given", "in a round"],
)
def test_a_prize_of_the_judges_cannot_go_to_the_vote_too(world, api, prize, claim):
    claim(world, api)
    response = api.patch(f"{API}/prizes/p", {"kind": "community", "track": None})
    assert refusal(response) == (400, "invalid")
    prize.refresh_from_db()
    assert prize.kind == "track"


def test_a_prize_that_the_vote_gave_cannot_go_to_the_judges_too(world, api, prize):
    assert api.patch(f"{API}/prizes/p", {"kind": "community", "track": None}).status_code == 200
    poll = Poll.objects.create(event=world.event, mode="link", closes_at=timezone.now())
    outcome = PublishedTally.objects.create(poll=poll, number=1, ballots=1, voided=0, standings=[])
    Win.objects.create(outcome=outcome, prize=prize, project=world.kite, title="Kite")
    assert refusal(api.patch(f"{API}/prizes/p", {"kind": "overall"})) == (400, "invalid")
    assert not world.round.decided_prizes().exists()


def test_removing_the_last_unpublished_round_ends_blind_judging(world, api):
    world.change_event(blind_judging=True)
    first, second = further_round(world), further_round(world, name="Encore")
    publish(api)
    api.delete(f"{API}/rounds/{first.external_id}")
    assert refusal(api.put(f"{API}/certificates/issuance")) == (409, "teams_hidden")

    api.delete(f"{API}/rounds/{second.external_id}")
    assert api.put(f"{API}/certificates/issuance").status_code == 200
    world.event.refresh_from_db()
    assert world.event.concluded_at == world.event.rounds.get().published_at


def test_held_marks_keep_their_round_as_it_is(world, api):
    round = further_round(world)
    path = f"{API}/rounds/{round.external_id}"
    tap = Tap.objects.create(
        round=round,
        judge=world.judge,
        project=world.kite,
        key="one",
        kind="score",
        status="held",
        made_at=timezone.now(),
    )
    assert refusal(api.delete(path)) == (409, "taps_held")
    assert refusal(api.patch(path, {"mode": "pairwise"})) == (409, "taps_held")
    assert list(round.taps.all()) == [tap]

    round.taps.update(status="refused")
    assert api.delete(path).status_code == 204
