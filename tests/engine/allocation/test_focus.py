from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.engine import METHODS, analyse, fit
from judging.engine.allocation import Contest, fit_panel, next_reviews, outlook
from judging.engine.allocation.review_value import apportion, review_value
from tests.engine.allocation.cases import (
    after_baseline,
    allowed_pairs,
    one_track,
    ranking_of,
    reversed_rules,
    small_rules,
)

FIELD = {"best": 9, "good": 7.02, "rival": 7, "fair": 4.02, "close": 4, "poor": 1}


def projects_of(pairs):
    return [project for _, project in pairs]


@pytest.mark.parametrize("method", METHODS)
def test_without_rules_any_judge_may_take_any_project_they_have_not_reviewed(method):
    world, seen, _ = after_baseline(40, 30)
    pairs = next_reviews(world.event(seen).rank(method), top=3, count=10)
    assert len(set(pairs) - set(seen)) == 10
    assert {type(id_) for pair in pairs for id_ in pair} == {int}


def test_reviews_go_to_the_prize_line_and_not_to_a_safe_leader():
    pairs = next_reviews(ranking_of(FIELD), top=2, count=6, rules=one_track(FIELD, "abcdwxyz"))
    assert set(projects_of(pairs)) == {"good", "rival"}


def test_every_prize_is_served():
    contests = [Contest("overall", 2), Contest("side", 1, {"fair", "close", "poor"})]
    rules = one_track(FIELD, "wxyz")
    pairs = next_reviews(ranking_of(FIELD), count=8, contests=contests, rules=rules)
    assert set(projects_of(pairs)) == {"good", "rival", "fair", "close"}


def test_reviews_under_way_count_against_a_project():
    rules = one_track(FIELD, "stuvwxyz", held=[(judge, "good") for judge in "stuv"])
    pairs = next_reviews(ranking_of(FIELD), top=2, count=3, rules=rules)
    assert projects_of(pairs) == ["rival"] * 3
    assert {judge for judge, _ in pairs} <= set("wxyz")


def test_projects_that_cannot_be_ranked_yet_come_first():
    rules = one_track([*FIELD, "new", "begun"], "wxyz", held=[("w", "begun")])
    pairs = next_reviews(ranking_of(FIELD), top=2, count=3, rules=rules)
    assert projects_of(pairs)[0] == "new"
    assert Counter(projects_of(pairs)) == {"new": 2, "begun": 1}


def test_an_entrant_that_the_ranking_has_never_heard_of_is_reviewed():
    contests = [Contest("side", 1, ["poor", "new"])]
    assert projects_of(next_reviews(ranking_of(FIELD), count=2, contests=contests)) == ["new"] * 2


def test_a_copy_that_was_set_aside_gets_no_reviews():
    ranking = ranking_of(FIELD, unranked=["rival"])
    pairs = next_reviews(ranking, top=2, count=99, rules=one_track(FIELD, "yz"))
    assert set(projects_of(pairs)) == set(FIELD) - {"rival"}


def test_before_any_review_the_baseline_is_spread_evenly():
    pairs = next_reviews(fit([], [], []), count=12, rules=one_track(range(6), "abcd"))
    assert set(Counter(projects_of(pairs)).values()) == {2}
    assert set(Counter(judge for judge, _ in pairs).values()) == {3}


def test_identical_scores_spread_the_reviews_over_the_field():
    _, seen, _ = after_baseline(40, 30)
    ranking = fit(*zip(*seen, strict=True), [4] * len(seen))
    assert len(set(projects_of(next_reviews(ranking, count=20)))) == 20


def test_loads_stay_even():
    world, seen, ranking = after_baseline(100, 30)
    pairs = seen + next_reviews(ranking, count=100, rules=world.size.rules)
    loads = Counter(judge for judge, _ in pairs).values()
    assert max(loads) - min(loads) <= 2


def test_nothing_is_spent_on_a_prize_that_every_entrant_wins():
    assert next_reviews(ranking_of(FIELD), top=6, rules=one_track(FIELD, "wxyz")) == []


@settings(max_examples=60)
@given(small_rules(), st.lists(st.integers(1, 5), max_size=8), st.integers(0, 12))
def test_focus_keeps_the_rules_and_stops_short_only_when_they_force_it(rules, scores, count):
    finished = rules.held[: len(scores)]
    columns = [[pair[side] for pair in finished] for side in (0, 1)]
    ranking = fit(*columns, scores[: len(finished)], draws=200)
    pairs = next_reviews(ranking, top=1, count=count, rules=rules)

    assert len(set(pairs)) == len(pairs) <= count
    assert set(pairs) <= allowed_pairs(rules)
    loads = Counter(judge for judge, _ in [*rules.held, *pairs])
    assert all(loads[judge] <= rules.capacity.get(judge, 99) for judge, _ in pairs)
    if len(pairs) < count:
        left = allowed_pairs(rules) - set(pairs)
        assert all(loads[judge] >= rules.capacity.get(judge, 99) for judge, _ in left)
    assert next_reviews(ranking, top=1, count=count, rules=reversed_rules(rules)) == pairs
    forgetful = replace(rules, held=rules.held[len(finished) :])
    assert next_reviews(ranking, top=1, count=count, rules=forgetful) == pairs

    (view,) = outlook(ranking, [Contest("top", 1)], rules=rules, extra=(2, 9))
    assert 0 <= view.confidence <= view.with_more[2] <= view.with_more[9] <= 1


def test_the_simulations_apportion_reviews_as_the_greedy_choice_does():
    rng = np.random.default_rng(0)
    stakes, evidence = rng.exponential(size=30) ** 3, rng.uniform(2, 6, 30)
    room = rng.integers(0, 8, 30)
    offers = [
        (review_value(stakes[p], evidence[p], n), p) for p in range(30) for n in range(room[p])
    ]
    greedy = np.bincount([project for _, project in sorted(offers)[-25:]], minlength=30)
    assert apportion(stakes, evidence, room, 25).tolist() == greedy.tolist()


@pytest.mark.parametrize("duplicates", ["merge", "unrank-later"])
def test_fit_panel_gives_the_ranking_behind_the_report(dogfood, duplicates):
    options = {"method": "zscore", "duplicates": duplicates, "seed": 3}
    rows, report = fit_panel(dogfood, **options).rows(), analyse(dogfood, **options)["projects"]
    assert [(r["id"], r["p_top"]) for r in rows] == [(r["id"], r["p_top"]) for r in report]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"top": 0}, "top must be at least 1"),
        ({"count": -1}, "count must be at least 0"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"contests": [Contest("a", 1), Contest("a", 2)]}, "prize 'a' appears 2 times"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        next_reviews(ranking_of(FIELD), **options)
