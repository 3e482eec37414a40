import pytest

from tests.floor.phones import LOW, Phone, tap
from tests.world import FULL_MARKS, ROUND, Api, refusal

STAGE, ORDER = f"{ROUND}/stage", ["loaf", "buoy", "kite", "mend"]


@pytest.fixture
def organizer(world):
    world.round.reviews.all().delete()
    api = Api(world.organizer)
    api.patch(ROUND, {"spans_tracks": True})
    api.put(STAGE, {"order": ORDER})
    return api


def test_every_phone_follows_whoever_is_called(world, organizer):
    phones = [Phone(world, judge) for judge in (world.judge, world.peer, world.sea_judge)]
    assert {phone.state for phone in phones} == {"waiting"}
    for project in ORDER:
        organizer.put(STAGE, {"current": project})
        for phone in phones:
            phone.send()
            assert phone.route == [project]
            phone.say("score")
    assert {phone.state for phone in phones} == {"done"}
    assert world.round.reviews.submitted().count() == 12


def test_a_judge_finishes_what_they_began_and_can_go_back_to_revise(world, organizer):
    phone = Phone(world, world.judge)
    organizer.put(STAGE, {"current": "buoy"})
    phone.send(at="loaf")
    phone.say("score")
    assert phone.at == "buoy"
    assert [card["marks"] for card in phone.told["lineup"]] == [FULL_MARKS, {}, {}, {}]
    assert phone.send(tap("score", "loaf", marks=LOW)) == ["counted"]
    assert [review.marks for review in world.round.reviews.all()] == [LOW]


def test_a_judge_with_a_conflict_sits_that_finalist_out(world, organizer):
    organizer.post("/api/v1/events/hack/conflicts", {"judge": "judge", "team": "loaf"})
    organizer.put(STAGE, {"current": "loaf"})
    phone = Phone(world, world.judge)
    assert (phone.state, [card["project"] for card in phone.told["lineup"]]) == (
        "waiting",
        ORDER[1:],
    )
    assert phone.send(tap("score", "loaf")) == ["refused"]


def test_only_a_new_finalist_starts_the_timer_again(organizer):
    first, again, moved = (
        organizer.put(STAGE, {"current": id}).json() for id in ("loaf", "loaf", "kite")
    )
    assert first["ends_at"] == again["ends_at"] < moved["ends_at"]
    assert refusal(organizer.put(STAGE, {"order": ORDER[1:]})) == (400, "invalid")
