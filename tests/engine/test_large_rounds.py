"""Rounds too wide for a dense factor. The limit is lowered, so that these can be small."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import lapack

from judging.engine import METHODS, analyse, estimate, solver, stability
from tests.engine.panels import by_id, ids, simulated


@pytest.fixture(autouse=True)
def _narrow(monkeypatch):
    monkeypatch.setattr(solver, "WIDEST_FACTOR", 20)
    monkeypatch.setattr(stability, "_MOST_REFITTED", 0)


@pytest.fixture(scope="module")
def panel():
    return simulated(400, 120, 4, 3, 0.3, track_sd=0.3).panel()


def column(report, name):
    return np.array([row[name] for _id, row in sorted(by_id(report["projects"]).items())])


@pytest.mark.parametrize("method", METHODS)
def test_the_published_scores_are_those_of_sparse_least_squares(method, monkeypatch):
    event, solve = simulated(12, 6, 3), estimate.least_squares
    before = event.rank(method)
    monkeypatch.setattr(
        estimate, "least_squares", lambda *args: {k: -v for k, v in solve(*args).items()}
    )
    assert event.rank(method).scores + before.scores == pytest.approx(2 * before.table.centre)


def test_nothing_wide_is_factored(panel, monkeypatch):
    widths, factor = [], lapack.dpotrf
    monkeypatch.setattr(
        lapack, "dpotrf", lambda a, **how: widths.append(len(a)) or factor(a, **how)
    )
    analyse(panel)
    assert set(widths) == {2}  # The mean and y, in the test for signal


def test_the_report_is_that_of_the_dense_factor_but_for_a_fraction_of_its_doubt(panel):
    found, exact = analyse(panel), analyse(panel, exact=True)
    widths = [column(r, "score_high") - column(r, "score_low") for r in (found, exact)]
    assert np.abs((column(found, "score") - column(exact, "score")) / widths[1]).max() < 0.01
    assert (widths[0] / widths[1]).mean() == pytest.approx(1, abs=0.01)
    assert column(found, "p_top") == pytest.approx(column(exact, "p_top"), abs=0.04)
    assert found["model"]["held_out"]["error"] == pytest.approx(
        exact["model"]["held_out"]["error"], rel=0.002
    )


def test_leaving_out_only_judges_near_the_podium_finds_every_way_that_it_changes(panel):
    found, exact = (analyse(panel, exact=exact)["stability"] for exact in (False, True))
    assert found["without_judge"]
    assert all(trial in exact["without_judge"] for trial in found["without_judge"])
    podiums = [{tuple(t["podium"]) for t in each["without_judge"]} for each in (found, exact)]
    assert podiums[0] == podiums[1]
    assert found["judges_checked"] < exact["judges_checked"] / 2


@pytest.mark.parametrize("method", ["joint", "ridge"])
@pytest.mark.parametrize("size", [(150, 60), (60, 150)], ids=["more projects", "more judges"])
def test_renaming_the_judges_or_changing_the_seed_moves_no_score(method, size):
    panel = simulated(*size, 4).panel()
    renamed = replace(panel, reviews=[replace(r, judge=r.judge[::-1]) for r in panel.reviews])
    first, second = analyse(panel, method=method), analyse(renamed, method=method, seed=1)
    assert ids(first["projects"]) == ids(second["projects"])
    assert column(first, "score") == pytest.approx(column(second, "score"), abs=1e-8)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("reviews", [1, 3])
def test_marks_that_are_all_alike_or_never_repeated_give_finite_figures(method, reviews):
    event = simulated(60, 60, reviews, flat_share=reviews > 1)
    report = analyse(event.panel(), method=method)
    assert np.isfinite([column(report, name) for name in ("score_low", "score_high")]).all()
