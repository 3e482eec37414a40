import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.engine import DUPLICATE_POLICIES, METHODS, Panel, analyse, fit
from tests.engine.panels import by_id, crossed, ids, panel_of, seeded, triples

pytestmark = pytest.mark.parametrize("method", METHODS)


def test_no_reviews_lists_every_project_and_claims_nothing(method):
    assert fit([], [], [], method=method).rows() == []
    report = analyse(Panel([], [], ["q", "p"], {"p": "t"}), method=method)
    assert [(row["id"], row["score"], row["unranked"]) for row in report["projects"]] == [
        ("p", None, "too-few-reviews"),
        ("q", None, "too-few-reviews"),
    ]
    assert ids(report["tracks"]["t"]) == ["p"]
    assert (report["model"]["mu"], report["judges"], report["components"]) == (None, [], [])


def test_one_review_wins_by_default_with_a_wide_interval(method):
    (row,) = analyse(panel_of([("a", "p", 7)]), method=method)["projects"]
    assert (row["rank"], row["score"], row["p_best"]) == (1, 7, 1)
    assert 1 <= row["score_low"] < 6.5 < 7.5 < row["score_high"] <= 10


def test_one_judge_gives_their_order_but_no_certainty(method):
    report = analyse(panel_of(crossed({"p": 3, "q": 8, "r": 5}, {"a": 0})), method=method)
    assert ids(report["projects"]) == ["q", "r", "p"]
    assert 1 / 3 < report["projects"][0]["p_best"] < 0.9
    assert report["stability"]["judges_checked"] == 0
    assert not report["model"]["held_out"]["signal"]


def test_equal_marks_are_one_tie_with_even_odds(method):
    reviews = crossed(dict.fromkeys("pqrs", 3.3), dict.fromkeys("abc", 0))
    report = analyse(panel_of(reviews), method=method, top=1)
    for row in report["projects"]:
        assert (row["group"], row["rank_low"], row["rank_high"], row["movement"]) == (1, 1, 4, 0)
        assert row["score"] == pytest.approx(3.3)
        assert row["p_top"] == pytest.approx(0.25, abs=0.03)
    assert (report["model"]["variance"], report["model"]["held_out"]) == (None, None)
    assert [judge["flags"] for judge in report["judges"]] == [["flat"]] * 3


def test_groups_that_share_no_judge_are_named_and_ordered_within(method):
    reviews = crossed({"p": 4, "q": 6, "r": 8}, {"a": -1, "b": 1})
    reviews += crossed({"s": 4, "t": 7}, {"c": -1, "d": 1})
    report = analyse(panel_of(reviews), method=method)
    assert [(group["projects"], group["judges"]) for group in report["components"]] == [
        (["p", "q", "r"], ["a", "b"]),
        (["s", "t"], ["c", "d"]),
    ]
    rank = {id_: row["rank"] for id_, row in by_id(report["projects"]).items()}
    assert rank["r"] < rank["q"] < rank["p"]
    assert rank["t"] < rank["s"]


def test_thousands_of_entries_with_hardly_any_reviews(method):
    projects = [f"p{number}" for number in range(5000)]
    reviews = crossed({"p1": 4, "p2": 7}, {"a": 0, "b": 1})
    panel = panel_of(reviews, projects, tracks=dict.fromkeys(projects, "t"))
    rows = analyse(panel, method=method)["tracks"]["t"]
    assert [row["rank"] for row in rows] == [1, 2] + [None] * 4998


@seeded
@given(triples, st.sampled_from(DUPLICATE_POLICIES), st.randoms(use_true_random=False))
def test_any_small_panel_gives_finite_json_that_ignores_order(method, reviews, policy, random):
    def report():
        tracks = {"p": "x", "q": "x", "r": "y", "s": "y"}
        panel = panel_of(reviews, "pqrstuv", tracks=tracks, duplicates={"q": "p", "u": "p"})
        return analyse(panel, method=method, duplicates=policy)

    first = report()
    assert json.loads(json.dumps(first, allow_nan=False)) == first
    assert first["model"]["converged"]
    random.shuffle(reviews := list(reviews))
    assert report() == first
