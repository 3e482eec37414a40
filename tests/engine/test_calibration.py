"""The promises in docs/judging.md, on fewer events than its own figures use."""

from functools import cache

import numpy as np
import pytest

from benchmarks.engine.calibration import PROMISED, Bin, calibrate, false_favourites
from benchmarks.engine.comparison import on_full_panels, on_simulated
from benchmarks.engine.data import read_groups
from benchmarks.engine.simulation import Scenario, even
from tests.shared import shared_file

pytestmark = pytest.mark.slow

EVENTS, DRAWS, SEED = 500, 1000, 0


@cache
def calibrated(pattern, name):
    return calibrate(Scenario(pattern, **PROMISED[name]), EVENTS, SEED, DRAWS)


@pytest.mark.parametrize("name", PROMISED)
def test_intervals_ranges_and_odds_come_true_as_often_as_they_say(dogfood_pattern, name):
    found = calibrated(dogfood_pattern, name)
    assert 0.87 <= found.score_coverage <= 0.93
    assert 0.88 <= found.rank_coverage <= 0.97
    assert len(found.bins) >= 3
    odds, rate, _ = found.worst_bin
    assert odds == pytest.approx(rate, abs=0.05)


def test_leaders_who_crowd_the_top_of_the_scale_get_their_full_odds(dogfood_pattern):
    leaders = calibrated(dogfood_pattern, "High signal").pooled(0.5)
    assert leaders.odds == pytest.approx(leaders.rate, abs=2 * leaders.error)


def test_on_a_weak_signal_the_leaders_odds_are_not_too_bold(dogfood_pattern):
    leaders = calibrated(dogfood_pattern, "Low signal").pooled(0.2)
    assert leaders.odds == pytest.approx(leaders.rate, abs=2 * leaders.error)


def test_a_bins_error_counts_events_not_forecasts():
    odds, inside = np.full((100, 2), 0.5), np.full((100, 2), True)
    first = np.arange(100) % 2.0
    assert Bin.of(odds, np.column_stack([first, first]), inside).error == pytest.approx(0.05)
    assert Bin.of(odds, np.column_stack([first, 1 - first]), inside).error == 0


def test_with_no_true_differences_a_favourite_is_rarely_named(dogfood_pattern):
    to_win, _ = false_favourites(dogfood_pattern, EVENTS, SEED, DRAWS)
    assert to_win < 0.02


def test_joint_keeps_up_with_the_best_rival_when_judges_differ_in_range():
    excess, error = on_simulated(Scenario(even(60, 8, 3), range_sd=0.5), 150, SEED).excess
    assert excess < 2 * error


def test_joint_keeps_up_with_the_best_rival_on_skating_panels_with_judges_hidden():
    panels = read_groups(shared_file("data/skating.csv")).values()
    excess, error = on_full_panels(panels, reviews=3, repeats=1, seed=SEED).excess
    assert excess < 2 * error
