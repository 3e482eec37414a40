from dataclasses import replace

import pytest

from judging.engine import METHODS, Criterion, Panel, Review, analyse, compare_methods, stability
from tests.engine.panels import crossed, ids, panel_of, simulated


@pytest.fixture(scope="module")
def panel():
    return simulated(16, 6, 3, quality_sd=0.3).panel()


def podiums_without(panel, method):
    found = analyse(panel, method=method)["stability"]
    changed = {trial["judge"]: trial["podium"] for trial in found["without_judge"]}
    assert changed
    assert found["judges_checked"] == 6
    return {f"j{judge}": changed.get(f"j{judge}", found["podium"]) for judge in range(6)}


def test_each_podium_is_what_excluding_that_judge_would_give(panel):
    predicted = {method: podiums_without(panel, method) for method in METHODS}
    for judge in predicted["joint"]:
        rest = replace(panel, reviews=[review for review in panel.reviews if review.judge != judge])
        for method, rows in compare_methods(rest).items():
            assert predicted[method][judge] == ids(rows[:3])


@pytest.mark.parametrize("method", ["joint", "raw"])
def test_the_shortcut_for_large_panels_agrees_with_refitting(method, monkeypatch):
    panel = simulated(120, 30, 3, seed=1).panel()
    refitted = analyse(panel, method=method)["stability"]
    monkeypatch.setattr(stability, "_MOST_REFITTED", 0)
    assert refitted["without_judge"]
    assert analyse(panel, method=method)["stability"] == refitted | {"refitted": False}


def test_a_clear_podium_survives_everything():
    reviews = crossed({"p": 9, "q": 7, "r": 5, "s": 2}, {"a": 0, "b": 1, "c": -1})
    found = analyse(panel_of(reviews), top=2)["stability"]
    assert (found["podium"], found["without_judge"]) == (["p", "q"], [])
    assert [trial["podium"] for trial in found["penalties"]] == [["p", "q"]] * 4
    assert found["survives_judges"]
    assert found["survives_penalties"]


def test_a_win_that_rests_on_one_judge_names_them():
    reviews = crossed({"p": 6, "q": 7, "r": 2}, {"a": 0, "b": 0})
    reviews += [("fan", "p", 10), ("fan", "q", 5), ("fan", "r", 2)]
    found = analyse(panel_of(reviews), top=1)["stability"]
    assert found["without_judge"] == [
        {"judge": "fan", "podium": ["q"], "entered": ["q"], "left": ["p"], "same_winner": False}
    ]
    assert not found["survives_judges"]


def test_a_win_that_rests_on_the_weights_names_them():
    marks = {"p": {"idea": 9, "demo": 4}, "q": {"idea": 4, "demo": 8}, "r": {"idea": 2, "demo": 2}}
    reviews = [Review(judge, project, marks[project]) for judge in "ab" for project in marks]
    criteria = [Criterion("idea", 1, 1, 10), Criterion("demo", 1, 1, 10)]
    found = analyse(Panel(criteria, reviews, []), top=1)["stability"]
    upsets = [(trial["criterion"], trial["factor"]) for trial in found["weights"] if trial["left"]]
    assert upsets == [("demo", 2), ("idea", 0.5)]
    assert not found["survives_weights"]


def test_a_win_that_rests_on_the_penalty_names_it():
    # Two glowing reviews beat eight good ones only while little is shrunk.
    reviews = crossed({"many": 8, "middling": 5, "poor": 3}, dict.fromkeys("abcdefgh", 0))
    reviews += crossed({"few": 9.5}, dict.fromkeys("ab", 0))
    found = analyse(panel_of(reviews), method="scaled-ridge", top=1)["stability"]
    upsets = [(trial["penalty"], trial["factor"]) for trial in found["penalties"] if trial["left"]]
    assert (found["podium"], upsets) == (["few"], [("project", 4)])
    assert not found["survives_penalties"]
