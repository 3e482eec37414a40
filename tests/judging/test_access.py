"""The grants decide what a judge with an account reaches, however they come."""

import pytest

from events.models import TrackGrant
from judging.access import live_reviews, reached_tracks, tracks_by_judge
from judging.models import RoundGrant
from tests.world import API, FULL_MARKS, ROUND, Api, refusal


@pytest.mark.parametrize("grants", [TrackGrant, RoundGrant])
def test_without_a_grant_the_desk_shows_takes_and_plans_nothing(world, grants):
    judge = Api(world.judge)
    assert judge.get(f"{API}/my/queue").json()["count"] == 3
    grants.objects.filter(user=world.judge.user).delete()
    assert judge.get(f"{API}/my/queue").json()["count"] == 0
    assert refusal(judge.put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS})) == (403, "forbidden")
    assert not live_reviews(world.round).filter(project=world.mend)
    assert tracks_by_judge(world.round) == {"peer": [world.land.pk], "sea-judge": [world.sea.pk]}


@pytest.mark.parametrize("has_account", [True, False])
def test_a_judge_reaches_their_tracks_in_their_rounds(world, has_account):
    judge = world.person(
        "new", "judge", tracks=[world.sea], **{} if has_account else {"user": None}
    )

    def reached():
        found = sorted(reached_tracks(judge.pk, world.round.pk))
        assert sorted(tracks_by_judge(world.round)["new"]) == found
        return found

    assert reached() == [world.sea.pk]
    world.change_round(spans_tracks=True)
    assert reached() == [world.land.pk, world.sea.pk]
    Api(world.organizer).patch(ROUND, {"judges": ["peer"]})
    assert reached() == []
    Api(world.organizer).patch(ROUND, {"judges": ["peer", "new"]})
    assert reached() == [world.land.pk, world.sea.pk]
    assert reached_tracks(judge.pk, world.other_event.rounds.get().pk) == []
