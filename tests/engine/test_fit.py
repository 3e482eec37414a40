import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.engine import METHODS, fit, ridge
from tests.engine.panels import by_id, columns, crossed, ids, seeded, simulated, triples

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
@seeded
@given(st.data())
def test_the_same_reviews_in_any_order_give_the_same_rows(method, data):
    reviews = data.draw(triples)
    shuffled = data.draw(st.permutations(reviews))
    first, second = (fit(*columns(r), method=method, draws=200) for r in (reviews, shuffled))
    assert first.rows() == second.rows()


@every_method
@seeded
@given(triples, st.integers(1, 4))
def test_rows_are_consistent_with_themselves(method, reviews, top):
    rows = fit(*columns(reviews), method=method, draws=400).rows(top)
    ranked = [row for row in rows if row["rank"]]
    assert [row["rank"] for row in rows[: len(ranked)]] == list(range(1, len(ranked) + 1))
    assert sum(row["p_top"] for row in ranked) == pytest.approx(min(top, len(ranked)))
    assert np.all(np.diff([row["score"] for row in ranked]) < 1e-7)
    assert set(np.diff([1, *(row["group"] for row in ranked)])) <= {0, 1}
    for row in ranked:
        assert 1 <= row["rank_low"] <= row["rank"] <= row["rank_high"] <= len(ranked)
        assert row["score_low"] < row["score"] < row["score_high"]


@every_method
def test_changing_the_scale_changes_nothing_else(method):
    event = simulated(20, 8, 3)
    design, scores = event.design, event.marks.mean(axis=1)
    small = fit(design.judges, design.projects, scores, method=method).rows()
    large = fit(design.judges, design.projects, 1e6 + 250 * scores, method=method).rows()
    assert ids(large) == ids(small)
    for field in ("score", "score_low", "score_high"):
        restored = [(row[field] - 1e6) / 250 for row in large]
        assert restored == pytest.approx([row[field] for row in small], abs=1e-6)


def test_rows_hold_exactly_the_public_fields_as_plain_python():
    row = fit(np.array([7, 8]), list(np.array([1, 1])), np.array([3, 4], dtype=np.int8)).rows()[0]
    assert {field: type(value) for field, value in row.items()} == {
        **dict.fromkeys(["id", "reviews", "rank", "rank_low", "rank_high", "group"], int),
        **dict.fromkeys(["raw", "score", "score_low", "score_high", "p_top"], float),
    }


def test_an_integer_id_and_its_string_are_different_projects():
    assert ids(fit("abab", [1, 1, "1", "1"], [2, 2, 5, 5]).rows()) == ["1", 1]


def test_the_seed_moves_the_odds_but_not_the_scores():
    first, second = (simulated(20, 8, 3).rank(seed=seed).rows() for seed in (1, 2))
    assert [row["score"] for row in first] == [row["score"] for row in second]
    odds = [row["p_top"] for row in second]
    assert [row["p_top"] for row in first] != odds
    assert [row["p_top"] for row in first] == pytest.approx(odds, abs=0.04)


@pytest.mark.parametrize("method", ["joint", "ridge"])
def test_a_project_that_drew_the_harsh_judges_is_not_punished(method):
    judges = {"kind1": 2, "kind2": 2, "harsh1": -2, "harsh2": -2}
    reviews = crossed({"a": 4, "b": 5, "c": 6}, judges)
    reviews += [("harsh1", "unlucky", 5), ("harsh2", "unlucky", 5)]
    reviews += [("kind1", "lucky", 6.5), ("kind2", "lucky", 6.5)]
    assert ids(fit(*columns(reviews), method="raw").rows())[0] == "lucky"
    assert ids(fit(*columns(reviews), method=method).rows()) == ["unlucky", "c", "b", "lucky", "a"]


def test_tie_groups_break_where_the_leader_is_out_of_reach():
    qualities = {"a": 9, "b": 9, "c": 5, "d": 5, "e": 2}
    reviews = crossed(qualities, {"x": 0, "y": 1, "z": -1})
    ranking = fit(*columns(reviews))
    assert [row["group"] for row in ranking.rows()] == [1, 1, 2, 2, 3]
    assert ranking.chance_to_beat("a", "b") == pytest.approx(0.5, abs=0.02)
    assert (ranking.chance_to_beat("b", "c"), ranking.chance_to_beat("c", "b")) == (1, 0)


def test_a_tie_group_is_measured_from_its_leader_not_from_a_neighbour():
    ranking = simulated(40, 12, 4).rank()
    leader, *rest = ranking.rows()
    for row in rest:
        joins = ranking.chance_to_beat(row["id"], leader["id"]) >= 0.1
        assert (row["group"] == leader["group"]) == joins
        leader = leader if joins else row
    assert leader["group"] > 2


def test_projects_with_too_few_reviews_are_listed_last_and_unranked():
    rows = fit("aba", "ppq", [3, 4, 9], entries=["r", "p"]).rows()
    assert [(row["id"], row["reviews"], row["raw"], row["rank"]) for row in rows] == [
        ("p", 2, 3.5, 1),
        ("q", 1, 9, None),
        ("r", 0, None, None),
    ]


def test_raw_is_the_plain_mean_with_the_textbook_interval():
    row = by_id(fit("abcabc", "pppqqq", [1, 2, 3, 3, 4, 5], method="raw", draws=40_000).rows())["p"]
    assert row["score"] == pytest.approx(2)
    # The noise's prior is one more, nearly empty, residual: t with 5 degrees of freedom.
    assert row["score_high"] - 2 == pytest.approx(2.015 * np.sqrt(4 / 5 / 3), abs=0.03)


def test_ridge_says_when_a_penalty_is_on_the_edge_of_its_grid():
    estimate = fit(*columns(crossed({"p": 2, "q": 5, "r": 8}, {"a": 0, "b": 1})), method="ridge")
    assert estimate.estimate.central.penalties["project"] == ridge.GRID[0]
    assert estimate.estimate.on_edge


def test_walking_downhill_finds_the_same_ridge_penalties_as_the_full_grid(monkeypatch):
    event = simulated(80, 20, 3, quality_sd=0.25, leniency_sd=0.8)
    full = event.rank("ridge").estimate.central.penalties
    monkeypatch.setattr(ridge, "_WIDEST_FULL_SEARCH", 0)
    assert event.rank("ridge").estimate.central.penalties == full
    assert (full["project"], full["judge"]) != (1, 2), "the walk must have had somewhere to go"


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("ab", "p", [1, 2]), {}, "same length, not 2, 1 and 2"),
        (("ab", "pq", [1, np.nan]), {}, "position 1 holds nan"),
        (("ab", "pq", [np.inf, 1]), {}, "position 0 holds inf"),
        (("ab", "pq", [1, None]), {}, "position 1 holds nan"),
        (("ab", "pq", [1, "high"]), {}, "must be numbers"),
        (("ab", "pq", [[1, 2], [3, 4]]), {}, "flat sequence"),
        (([None], "p", [1]), {}, "judge id must be a string or an integer, not None"),
        (("a", [1.5], [1]), {}, "project id must be a string or an integer, not 1.5"),
        (([], [], []), {"method": "median"}, "unknown method 'median'"),
        (("a", "p", [1]), {"seed": -1}, "seed must not be negative"),
        (("a", "p", [1]), {"scale": 5}, "scale must be two numbers"),
        (("a", "p", [1]), {"scale": (5, 1)}, "run from low to high"),
        (("a", "p", [1]), {"scale": (0, np.inf)}, "scale must be finite"),
        (("a", "p", [1]), {"draws": 0}, "draws must be at least 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit(*arguments, **options)


def test_bad_questions_are_refused_with_their_cause():
    ranking = fit("ab", "pp", [1, 2])
    with pytest.raises(ValueError, match="top must be at least 1"):
        ranking.rows(top=0)
    with pytest.raises(ValueError, match="'q' has no reviews"):
        ranking.chance_to_beat("p", "q")
