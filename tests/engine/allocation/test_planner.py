import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import skew

from benchmarks.engine.simulation import AVERAGE_MARK, Design, Scenario
from judging.engine.allocation import plan_event
from judging.engine.allocation.assumptions import scoring, typical_variances


def plan(**changes):
    event = {"projects": 40, "judges": 10, "minutes_per_review": 6, "minutes": 100, "places": 3}
    return plan_event(**event | changes)


def test_the_reviews_that_fit_set_the_coverage_and_the_finishing_time():
    found = plan()
    assert (found.reviews_per_judge, found.reviews, found.reviews_per_project) == (16, 160, 4)
    assert (found.even.baseline, found.even.coverage, found.even.minutes) == (4, 1, 96)
    assert (found.focused.baseline, found.focused.coverage, found.focused.minutes) == (2, 1, 96)
    assert json.loads(json.dumps(asdict(found), allow_nan=False))["reviews"] == 160


def test_the_curve_rises_and_focus_gets_there_sooner():
    found = plan()
    assert [point.reviews_per_project for point in found.curve] == [2, 2.5, 3, 4, 5, 6, 8]
    even = [point.even.top.value for point in found.curve]
    assert even == sorted(even)
    assert all(point.focused.top.value > point.even.top.value for point in found.curve[1:])
    assert found.shortcut.minutes < found.even.minutes
    assert found.shortcut.top.value >= found.even.top.value


def test_the_stated_error_is_how_far_seeds_disagree():
    figures = [plan(projects=10, minutes=18, seed=seed).even.winner for seed in range(12)]
    spread = np.std([figure.value for figure in figures], ddof=1)
    assert 0.5 < spread / figures[0].error < 1.6
    assert plan(projects=10, minutes=18, seed=0).even.winner == figures[0]


def test_too_little_time_leaves_projects_unranked_and_nothing_to_focus():
    found = plan(minutes=30)
    assert (found.even.baseline, found.even.coverage) == (1, 0.25)
    assert found.focused == found.even
    assert 0 < found.even.winner.value < 0.25
    assert found.shortcut is None


@pytest.mark.parametrize("judges", [1, 3])
def test_judges_finish_early_once_they_have_seen_everything(judges):
    found = plan(projects=5, judges=judges, places=5)
    assert (found.reviews_per_project, found.even.minutes, found.even.coverage) == (judges, 30, 1)
    assert found.even.top.value == 1
    assert found.focused == found.even


def test_the_largest_event_is_planned_with_an_honest_error():
    found = plan(projects=10_000, judges=2000, minutes=90)
    assert found.focused.top.value > found.even.top.value + 0.3
    assert 0.01 < found.even.winner.error < 0.06


def test_the_assumptions_are_those_of_the_standard_simulation():
    rng, count = np.random.default_rng(0), 200_000
    each = np.arange(count)
    event = Scenario(lambda _: Design(each, each, np.zeros(count, dtype=int))).event(rng)
    scores = event.marks.mean(axis=1) - AVERAGE_MARK
    expected = scoring(event.truth - AVERAGE_MARK)
    assert sum(typical_variances()) == pytest.approx(scores.var(), rel=0.02)
    for band in (event.truth < 3, event.truth > 4):
        errors = ((scores - expected.mean) / np.sqrt(expected.within + expected.between))[band]
        assert [errors.mean(), errors.std()] == pytest.approx([0, 1], abs=0.03)
        assert skew(errors) == pytest.approx(expected.skewness[band].mean(), abs=0.06)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"projects": 0}, "projects must be at least 1"),
        ({"judges": 0}, "judges must be at least 1"),
        ({"places": 0}, "places must be at least 1"),
        ({"places": 41}, "41 places cannot be filled from 40 projects"),
        ({"minutes_per_review": 0}, "minutes_per_review must be a finite number above 0"),
        ({"minutes": math.inf}, "minutes must be a finite number"),
        ({"minutes": math.nan}, "minutes must be a finite number"),
        ({"minutes": 5}, "a review of 6 minutes does not fit in 5"),
        ({"projects": 10**6}, "at most 20000"),
    ],
)
def test_an_impossible_event_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        plan(**changes)
