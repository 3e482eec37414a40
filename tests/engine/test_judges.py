from dataclasses import replace

import numpy as np
import pytest

from judging.engine import Criterion, Panel, Review, analyse
from tests.engine.panels import by_id, crossed, panel_of, simulated


@pytest.fixture(scope="module")
def event():
    return simulated(100, 10, 4, quality_sd=0.8, leniency_sd=0.2, noise_sd=0.3)


def report_with(event, reviews, marks):
    changed = event.marks.copy()
    changed[reviews] = marks
    return analyse(replace(event, marks=changed).panel())


def flagged(report):
    return {judge["id"]: judge["flags"] for judge in report["judges"] if judge["flags"]}


def test_honest_judges_are_not_flagged(event):
    assert flagged(analyse(event.panel())) == {}


def test_a_judge_who_reverses_the_scale_is_contrary_and_still_counts(event):
    theirs = event.design.judges == 3
    report = report_with(event, theirs, 6 - event.marks[theirs])
    assert flagged(report) == {"j3": ["contrary"]}
    assert report["model"]["counts"]["reviews"] == 400


def test_a_judge_who_ignores_the_projects_looks_random(event):
    theirs = event.design.judges == 3
    shuffled = np.random.default_rng(0).permutation(event.marks[theirs])
    assert flagged(report_with(event, theirs, shuffled)) == {"j3": ["random"]}


def test_one_wild_review_is_an_outlier(event):
    review = event.marks.sum(axis=1).argmax()
    worst = report_with(event, review, 1)["outliers"][0]
    assert worst["judge"] == f"j{event.design.judges[review]}"
    assert worst["project"] == f"p{event.design.projects[review]}"
    assert worst["z"] < -4
    assert (worst["score"], worst["expected"]) == (1, pytest.approx(4.7, abs=0.5))


@pytest.mark.parametrize(
    ("marks", "flags"),
    [
        ([(4, 4), (4, 4), (4, 4)], ["flat"]),
        ([(2, 5), (2, 5), (2, 5)], ["flat"]),
        ([(4, 4), (4, 4)], ["too-few-reviews"]),
        ([(4, 4), (3, 5), (5, 3)], []),
    ],
)
def test_flat_means_the_same_marks_on_three_projects_not_the_same_average(marks, flags):
    criteria = [Criterion("x", 1, 1, 5), Criterion("y", 1, 1, 5)]
    reviews = [Review("a", f"p{n}", {"x": x, "y": y}) for n, (x, y) in enumerate(marks)]
    assert analyse(Panel(criteria, reviews, []))["judges"][0]["flags"] == flags


def test_leniency_and_use_of_the_scale_are_measured():
    reviews = crossed({"p": 3, "q": 5, "r": 7.5}, {"harsh": -2, "fair": 0, "kind": 2})
    report = analyse(panel_of(reviews))
    kind = by_id(report["judges"])["kind"]
    assert kind["leniency"] == pytest.approx(2, abs=0.05)
    assert kind["leniency_low"] < 2 < kind["leniency_high"]
    assert (kind["lowest"], kind["highest"], kind["scale_use"]) == (5, 9.5, 0.5)
    assert report["model"]["judge_spread"] == pytest.approx(
        {"before": np.std([-2, 0, 2]), "after": 0}, abs=0.05
    )
