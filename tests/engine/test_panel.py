import math

import pytest

from judging.engine import Criterion, Panel, Review, analyse
from tests.engine.panels import by_id, panel_of

RUBRIC = [Criterion("idea", 3, 1, 5), Criterion("demo", 1, 0, 100), Criterion("code", 1, 1, 5)]


@pytest.mark.parametrize(
    ("marks", "score"),
    [
        ({"idea": 5, "demo": 25, "code": 3}, (3 * 5 + 2 + 3) / 5),
        ({"idea": 5, "code": 1}, (3 * 5 + 1) / 4),
        ({"idea": 2, "retired": 5}, 2),
        ({"retired": 5}, None),
    ],
    ids=["complete", "missing is not zero", "a retired mark is ignored", "nothing left to count"],
)
def test_a_score_is_the_weighted_mean_on_the_commonest_scale(marks, score):
    report = analyse(Panel(RUBRIC, [Review("a", "p", marks)], ["p"]))
    assert report["model"]["scale"] == {"low": 1, "high": 5}
    assert report["projects"][0]["raw"] == pytest.approx(score)


@pytest.mark.parametrize(
    ("panel", "cause"),
    [
        (Panel([Criterion("a", -1, 1, 5)], [], []), "'a' needs a finite weight"),
        (Panel([Criterion("a", math.nan, 1, 5)], [], []), "'a' needs a finite weight"),
        (Panel([Criterion("a", 0, 1, 5)], [], []), "a weight above 0"),
        (Panel([Criterion("a", 1, 5, 5)], [], []), "'a' needs a finite low below its high"),
        (Panel([Criterion("a", 1, 1, 5)] * 2, [], []), "'a' appears 2 times"),
        (panel_of([("a", "p", math.nan)]), "judge 'a' gave project 'p' a mark of nan"),
        (panel_of([], duplicates={"r": "q", "q": "p"}), "'r' must point at the earliest copy"),
    ],
)
def test_a_bad_panel_is_refused_with_its_cause(panel, cause):
    with pytest.raises(ValueError, match=cause):
        analyse(panel)


def test_an_unknown_duplicates_policy_is_refused():
    with pytest.raises(ValueError, match="unknown duplicates policy 'both'"):
        analyse(panel_of([]), duplicates="both")


THREE_COPIES = panel_of(
    [
        ("a", "first", 2),
        ("b", "first", 4),
        ("c", "second", 9),
        ("a", "second", 5),
        ("a", "last", 8),
        ("d", "last", 6),
    ],
    duplicates={"second": "first", "last": "first"},
)


@pytest.mark.parametrize(
    ("policy", "rows", "kept_moved_dropped"),
    [
        ("merge", {"first": (1, (8 + 4 + 9 + 6) / 4, None)}, ("first", 3, 2)),
        ("drop-earlier", {"last": (1, 7, None)}, ("last", 0, 4)),
        (
            "unrank-later",
            {
                "first": (1, 3, None),
                "second": (None, 7, "duplicate"),
                "last": (None, 7, "duplicate"),
            },
            ("first", 0, 0),
        ),
    ],
)
def test_each_policy_ranks_a_repeated_project_once(policy, rows, kept_moved_dropped):
    report = analyse(THREE_COPIES, duplicates=policy)
    listed = by_id(report["projects"])
    assert {id_: (r["rank"], r["raw"], r["unranked"]) for id_, r in listed.items()} == rows
    (found,) = report["duplicates"]
    assert found["copies"] == ["first", "second", "last"]
    assert (found["kept"], found["reviews_moved"], found["reviews_dropped"]) == kept_moved_dropped
    assert found["disagreements"] == [{"judge": "a", "earlier": 2, "later": 8, "difference": 6}]
    assert found["mean_disagreement"] == 6
