from dataclasses import replace

import pytest

from judging.engine import fit
from judging.engine.allocation import Contest, Outlook, outlook
from tests.engine.allocation.cases import after_baseline, one_track, ranking_of

FIELD = {"best": 9, "good": 7.02, "rival": 7, "poor": 1}
TOP = [Contest("top", 3)]


def test_the_chances_are_those_of_the_ranking():
    _, _, ranking = after_baseline(40, 30)
    contests = [*TOP, Contest("side", 2, range(15))]
    for contest, view in zip(contests, outlook(ranking, contests), strict=True):
        rows = ranking.rows(contest.places, among=contest.entrants)
        leaders, likeliest = rows[: contest.places], sorted(rows, key=lambda row: -row["p_top"])
        assert view.key == contest.key
        assert view.leaders == [row["id"] for row in leaders]
        assert view.contenders == [(row["id"], row["p_top"]) for row in likeliest[:8]]
        assert view.confidence == pytest.approx(sum(r["p_top"] for r in leaders) / len(leaders))


def test_a_prize_is_settled_only_when_every_leader_is_safe():
    views = outlook(ranking_of(FIELD), [Contest(places, places) for places in (1, 2, 3)])
    assert [view.settled for view in views] == [True, False, True]


def test_an_unreviewed_entrant_is_a_contender_and_keeps_the_prize_open():
    (view,) = outlook(ranking_of(FIELD, entries=["new"]), TOP, extra=(1, 4))
    assert not view.settled
    assert 0.1 < dict(view.contenders)["new"] < 0.6
    assert view.with_more[1] == view.confidence < view.with_more[4]


def test_a_project_outside_the_rules_does_not_compete():
    rules = one_track(["good", "poor"], "abcd")
    (view,) = outlook(ranking_of(FIELD), [Contest("top", 1)], rules=rules)
    assert (view.leaders, view.contenders) == (["good"], [("good", 1.0)])


def test_a_prize_without_entrants_has_nothing_left_to_decide():
    views = outlook(ranking_of(FIELD), [Contest("side", 1, [])], extra=[5])
    assert views == [Outlook("side", [], [], 1.0, True, {5: 1.0})]


def test_before_any_review_only_enough_reviews_to_rank_buy_confidence():
    (view,) = outlook(fit([], [], []), TOP, rules=one_track(range(10), "abcd"), extra=(10, 30))
    assert (view.leaders, view.confidence, view.with_more[10]) == ([], 0, 0)
    assert view.with_more[30] > 0.4


def test_a_forecast_made_in_blocks_agrees_with_one_made_at_once(monkeypatch):
    world, _seen, ranking = after_baseline(40, 30)
    (whole,) = outlook(ranking, TOP, rules=world.size.rules)
    monkeypatch.setattr("judging.engine.arrays._CELLS_AT_ONCE", 7000)
    (parts,) = outlook(ranking, TOP, rules=world.size.rules)
    assert parts.with_more == pytest.approx(whole.with_more, abs=0.03)
    assert parts.with_more[50] > parts.confidence + 0.1


def test_reviews_under_way_are_in_the_forecast():
    world, seen, ranking = after_baseline(40, 30)
    begun = [(judge, project) for judge in range(30, 34) for project in ranking.ranked[:10]]
    idle, busy = (
        outlook(ranking, TOP, rules=replace(world.size.rules, held=held), extra=[0])[0]
        for held in (seen, seen + begun)
    )
    assert idle.with_more[0] == idle.confidence == busy.confidence
    assert busy.with_more[0] > busy.confidence + 0.05


def test_the_forecast_promises_no_more_than_a_track_has_room_for():
    world, seen, _ = after_baseline(40, 30)
    ranking, side = world.event(seen).rank(), [Contest("side", 2, range(20))]
    rules = replace(
        world.size.rules,
        tracks={project: project // 20 for project in range(40)},
        panels={0: ["x", "y", "z"], 1: range(30)},
    )
    free, capped = (
        outlook(ranking, side, rules=replace(rules, capacity=capacity), extra=(3, 50))[0].with_more
        for capacity in ({}, dict.fromkeys("xyz", 1))
    )
    assert capped[50] == pytest.approx(free[3], abs=0.02)
    assert free[50] > capped[50] + 0.05


def test_a_negative_number_of_reviews_is_refused():
    with pytest.raises(ValueError, match="extra must be at least 0"):
        outlook(ranking_of(FIELD), TOP, extra=(5, -1))
