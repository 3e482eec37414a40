from dataclasses import replace

import numpy as np
import pytest

from judging.engine import METHODS, analyse, compare_methods
from judging.engine.held_out import held_out_residuals
from judging.engine.solver import make_solver
from tests.engine.panels import by_id, crossed, ids, panel_of, simulated


@pytest.fixture(scope="module")
def panel():
    return simulated(36, 12, 3, 3, 0.5, range_sd=0.6, track_sd=0.3).panel()


@pytest.fixture(scope="module")
def reports(panel):
    return {method: analyse(panel, method=method) for method in METHODS}


@pytest.mark.parametrize("method", METHODS)
def test_raw_mean_judges_and_shrinkage_add_up_to_the_score(reports, method):
    for row in reports[method]["projects"]:
        why = row["explanation"]
        effects = sum(term["effect"] for term in why["judges"])
        assert why["raw"] + effects + why["shrinkage"] == pytest.approx(row["score"], abs=1e-12)
        assert np.mean([term["score"] for term in why["judges"]]) == pytest.approx(row["raw"])


@pytest.mark.parametrize("method", ["ridge", "scaled-ridge"])
def test_shrinkage_is_the_pull_of_the_penalty_and_not_a_remainder(reports, method):
    model = reports[method]["model"]
    for row in reports[method]["projects"]:
        pull = model["penalties"]["project"] / row["reviews"] * (model["mu"] - row["score"])
        assert row["explanation"]["shrinkage"] == pytest.approx(pull, abs=1e-9)


@pytest.mark.parametrize("method", ["zscore", "raw"])
def test_plain_means_have_no_penalties_and_no_shrinkage(reports, method):
    shrinkage = [row["explanation"]["shrinkage"] for row in reports[method]["projects"]]
    assert shrinkage == pytest.approx([0] * 36, abs=1e-9)
    assert reports[method]["model"]["penalties"] is None


def test_the_explanation_charges_each_judge_their_own_leniency():
    report = analyse(simulated(30, 10, 3).panel())
    assert not report["model"]["ranges_corrected"]
    judges = by_id(report["judges"])
    for term in report["projects"][0]["explanation"]["judges"]:
        assert term["effect"] == pytest.approx(-judges[term["judge"]]["leniency"] / 3)


def test_movement_counts_places_gained_against_the_raw_means(reports):
    rows = reports["joint"]["projects"]
    by_raw_rank = sorted(rows, key=lambda row: row["raw_rank"])
    assert np.all(np.diff([row["raw"] for row in by_raw_rank]) < 1e-9)
    assert [row["movement"] for row in rows] == [row["raw_rank"] - row["rank"] for row in rows]
    assert any(row["movement"] for row in rows)
    assert not any(row["movement"] for row in reports["raw"]["projects"])


def test_each_track_is_a_contest_of_its_own_over_the_same_scores(reports):
    overall = reports["joint"]["projects"]
    assert list(reports["joint"]["tracks"]) == ["t0", "t1", "t2"]
    for track, rows in reports["joint"]["tracks"].items():
        members = [row for row in overall if row["track"] == track]
        assert [(r["id"], r["score"]) for r in rows] == [(r["id"], r["score"]) for r in members]
        assert [row["rank"] for row in rows] == list(range(1, 13))
        assert sorted(row["raw_rank"] for row in rows) == list(range(1, 13))
        assert max(row["rank_high"] for row in rows) == 12
        assert sum(row["p_best"] for row in rows) == pytest.approx(1)


def test_head_to_head_chances_agree_with_the_rows(reports):
    rows, table = reports["joint"]["projects"], reports["joint"]["pairwise"]
    chances = np.array(table["chances"], dtype=float)
    assert table["projects"] == ids(rows[:10])
    assert chances.diagonal(1).tolist() == [row["p_beats_next"] for row in rows[:9]]
    assert (chances + chances.T)[np.triu_indices(10, 1)] == pytest.approx(1)
    assert chances[0, 9] > 0.7
    assert rows[-1]["p_beats_next"] is None


def test_the_side_by_side_view_holds_each_methods_own_rows(panel, reports):
    compared = compare_methods(panel)
    assert tuple(compared) == METHODS
    for method, rows in compared.items():
        full = reports[method]["projects"]
        assert rows == [{field: row[field] for field in rows[0]} for row in full]


def test_the_order_of_reviews_projects_and_criteria_does_not_matter(panel, reports):
    backwards = replace(
        panel,
        reviews=panel.reviews[::-1],
        projects=panel.projects[::-1],
        criteria=panel.criteria[::-1],
    )
    assert analyse(backwards) == reports["joint"]


def test_the_variance_split_recovers_the_simulated_one():
    event = simulated(600, 120, 4, quality_sd=0.4, leniency_sd=0.3, noise_sd=0.3)
    model = analyse(event.panel())["model"]
    noise = 0.3**2 + (0.4**2 + 1 / 12) / 3  # With the criteria's own noise, and rounding
    expected = {"project": 0.4**2, "track": 0, "judge": 0.3**2, "noise": noise}
    assert model["variance"] == pytest.approx(expected, rel=0.2)
    assert sum(model["variance_share"].values()) == pytest.approx(1)


def test_held_out_residuals_equal_refitting_without_each_review():
    solution = simulated(8, 4, 2).rank().estimate.central
    groupings, y = solution.solver.groupings, solution.solver.y
    expected = []
    for review in range(len(y)):
        keep = np.arange(len(y)) != review
        rest = make_solver({name: g.select(keep) for name, g in groupings.items()}, y[keep])
        effects = rest.solve(solution.penalties).effects
        expected.append(y[review] - sum(effects[n][g.codes[review]] for n, g in groupings.items()))
    assert held_out_residuals(solution) == pytest.approx(expected)


@pytest.mark.parametrize(("quality_sd", "signal"), [(0.6, True), (0, False)])
def test_predicting_lenient_judges_is_not_mistaken_for_signal(quality_sd, signal):
    event = simulated(100, 20, 4, quality_sd=quality_sd, leniency_sd=0.6)
    held_out = analyse(event.panel())["model"]["held_out"]
    assert 0 < held_out["gain_low"] < held_out["baseline"] - held_out["error"]
    assert held_out["signal"] is signal


def test_sharing_no_judge_makes_a_clear_gap_doubtful():
    strong, weak = {"p": 6, "q": 7, "r": 5}, {"s": 5, "t": 6, "u": 4}
    one, other = {"a": -1.5, "b": 1.5}, {"c": -1.5, "d": 1.5}
    apart = analyse(panel_of(crossed(strong, one) + crossed(weak, other)))
    linked = analyse(panel_of(crossed(strong | weak, one)))
    assert by_id(linked["projects"])["q"]["p_best"] > 0.99
    assert by_id(apart["projects"])["q"]["p_best"] < 0.9
    assert [group["offset_sd"] for group in linked["components"]] == [None]
    first, second = (group["offset_sd"] for group in apart["components"])
    assert first == pytest.approx(second)
    assert 0.4 < first < 2
