"""A close is judged by when a request arrived, and one made by hand outlasts a change of clock."""

from datetime import timedelta

import pytest
from django.utils import timezone

from evenhand.core.times import override_request_time
from tests.world import API, Api, refusal
from voting.models import Poll

ROUND, SECOND, HOUR = f"{API}/rounds/main", timedelta(seconds=1), timedelta(hours=1)


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


@pytest.fixture
def review(world):
    judge, marks = Api(world.judge), {c.key: 3 for c in world.round.rubric.criteria}
    return lambda: judge.put(f"{ROUND}/reviews/mend", {"marks": marks})


def on_schedule(organizer, at):
    organizer.patch(ROUND, {"closes_at": at.isoformat()})


def by_hand(organizer, at):
    assert organizer.put(f"{ROUND}/phase", {"phase": "closed"}).json()["phase"] == "closed"


@pytest.mark.parametrize("close", [on_schedule, by_hand])
def test_a_review_that_waited_through_the_close_counts(organizer, review, freeze, close):
    freeze(at := timezone.now())
    close(organizer, at)
    freeze(at + SECOND)
    with override_request_time(at):
        assert refusal(review()) == (403, "judging_closed")
    with override_request_time(at - 3 * SECOND):
        assert review().status_code == 200


def test_closing_answers_as_closed_though_the_request_had_to_wait(organizer):
    with override_request_time(timezone.now() - SECOND):
        by_hand(organizer, None)


@pytest.mark.parametrize("close", [on_schedule, by_hand])
def test_a_round_closed_by_hand_stays_so_when_the_clock_steps_back(
    organizer, review, freeze, close
):
    freeze(at := timezone.now())
    close(organizer, at)
    freeze(at - 10 * SECOND)
    assert refusal(review()) == (403, "judging_closed")
    on_schedule(organizer, at + HOUR)
    assert review().status_code == 200


def test_a_vote_closed_by_hand_stays_so_when_the_clock_steps_back(organizer, freeze):
    freeze(at := timezone.now())
    later = {"mode": "account", "closes_at": (at + HOUR).isoformat()}
    organizer.put(f"{API}/vote", later)
    organizer.post(f"{API}/vote/close")
    freeze(at - 10 * SECOND)
    assert not Poll.objects.get().is_open
    organizer.put(f"{API}/vote", later)
    assert Poll.objects.get().is_open
