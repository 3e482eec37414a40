from dataclasses import replace

import numpy as np
import pytest

from judging.engine import analyse, fit
from tests.engine.panels import simulated


@pytest.fixture(scope="module")
def event():
    return simulated(40, 12, 3, quality_sd=1.0)


def test_doubt_narrows_at_both_ends_of_the_scale_and_no_score_moves(event):
    bounded, free = event.rank(), replace(event, scale=None).rank()
    assert bounded.scores.tolist() == free.scores.tolist()
    assert bounded.draws.scores.mean(axis=1) == pytest.approx(bounded.scores)
    ratios = bounded.draws.scores.std(axis=1) / free.draws.scores.std(axis=1)
    middle = np.abs(free.scores - 3).argmin()
    assert max(ratios[free.scores.argmin()], ratios[free.scores.argmax()]) < 0.95
    assert ratios[middle] > 1


@pytest.mark.parametrize("scale", [(-100, 100), (2, 4)], ids=["far off", "overrun by the scores"])
def test_ends_that_cut_nothing_off_change_nothing(event, scale):
    bounded, free = (replace(event, scale=ends).rank().draws.scores for ends in (scale, None))
    assert np.allclose(
        bounded, free, rtol=0, atol=1e-3
    )  # Centring on the scores moves them a hair.


def test_the_scales_units_do_not_matter(event):
    percent = replace(event, marks=25 * (event.marks - 1), scale=(0, 100))
    assert np.allclose(percent.rank().draws.scores / 25 + 1, event.rank().draws.scores, atol=1e-4)


def test_top_marks_all_round_leave_the_prize_open():
    rows = fit("aaabbb", "pqrpqr", [5] * 6, scale=(1, 5)).rows(top=1)
    assert [row["p_top"] for row in rows] == pytest.approx([1 / 3] * 3, abs=0.04)


def test_a_report_takes_the_ends_from_its_rubric(event):
    leader = analyse(event.panel())["projects"][0]
    bounded, free = (replace(event, scale=ends).rank().rows()[0] for ends in ((1, 5), None))
    assert leader["score_low"] == pytest.approx(bounded["score_low"], abs=0.02)
    assert leader["score_low"] > free["score_low"] + 0.04
