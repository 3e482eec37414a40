import csv
from itertools import product

import numpy as np
import pytest
from scipy.stats import betaprime, halfcauchy

from benchmarks.engine.data import LME4_FITS, read_scores
from judging.engine import fit, reml, solver
from judging.engine.quadrature import find_peak, nodes
from judging.engine.variances import PRIOR_POWERS, PRIOR_SCALES
from tests.engine.panels import by_id, simulated
from tests.shared import shared_file


@pytest.mark.parametrize("name", LME4_FITS)
def test_reml_matches_lme4_to_a_tenth_of_a_percent(name):
    mu, variance = reml(*read_scores(shared_file(f"data/lme4/{name}.csv")))
    ours = mu, variance["project"], variance["judge"], variance["noise"]
    assert ours == pytest.approx(LME4_FITS[name], rel=1e-3)


@pytest.mark.parametrize("name", ["sim_1k", "insteval"])
@pytest.mark.parametrize("widest", [solver.WIDEST_FACTOR, 1], ids=["factored", "iterative"])
def test_on_large_data_joint_gives_the_project_effects_and_sds_of_lme4(name, widest, monkeypatch):
    monkeypatch.setattr(solver, "WIDEST_FACTOR", widest)
    rows = by_id(fit(*read_scores(shared_file(f"data/lme4/{name}.csv"))).rows())
    with shared_file(f"data/lme4/{name}.project_modes.csv").open() as file:
        modes = list(csv.DictReader(file))
    scores = [rows[mode["project"]]["score"] - LME4_FITS[name][0] for mode in modes]
    assert scores == pytest.approx([float(mode["mode"]) for mode in modes], abs=0.01)
    widths = [rows[m["project"]]["score_high"] - rows[m["project"]]["score_low"] for m in modes]
    ratios = np.array(widths) / [2 * 1.645 * float(mode["cond_sd"]) for mode in modes]
    assert ratios.mean() == pytest.approx(1, abs=0.02)


def test_reml_finds_a_variance_of_zero():
    # Each judge gives the same scores in another order, so their means cannot differ.
    _, variance = reml("aaabbbccc", "pqrpqrpqr", [1, 5, 9, 1, 9, 5, 5, 1, 9])
    assert variance["judge"] < 1e-4 * variance["noise"]


def test_reml_refuses_scores_that_are_all_equal():
    with pytest.raises(ValueError, match="scores that differ"):
        reml("ab", "pp", [3, 3])


@pytest.mark.parametrize(("quality_sd", "tracks"), [(0.0, 1), (0.5, 1), (0.2, 3)])
def test_joint_equals_brute_force_integration_of_the_model(quality_sd, tracks):
    event = simulated(15, 8 if tracks == 1 else 9, 3, tracks, quality_sd=quality_sd)
    y, design = event.marks.mean(axis=1), event.design
    projects, judges = np.eye(15)[design.projects], np.eye(9)[design.judges]
    same_track = design.tracks[:, None] == design.tracks
    sds = np.geomspace(0.003, 20, 40 if tracks == 1 else 16)
    shape = PRIOR_POWERS["project"] / 2
    variances = (sds / PRIOR_SCALES["project"]) ** 2
    project_priors = zip(sds, variances * betaprime.pdf(variances, shape, shape), strict=True)
    judge_priors = zip(sds, sds * halfcauchy.pdf(sds / PRIOR_SCALES["judge"]), strict=True)
    track_priors = zip(sds, sds * halfcauchy.pdf(sds / PRIOR_SCALES["track"]), strict=True)
    log_weights, means = [], []
    for node in product(project_priors, judge_priors, track_priors if tracks > 1 else [(0, 1)]):
        (project_sd, judge_sd, track_ratio), priors = zip(*node, strict=True)
        quality = project_sd**2 * (np.eye(15) + track_ratio**2 * same_track)
        shared = projects @ quality @ projects.T + judge_sd**2 * judges @ judges.T
        precision = np.linalg.inv(np.eye(len(y)) + shared)
        mu = precision.sum(axis=0) @ y / precision.sum()
        misfit = (y - mu) @ precision @ (y - mu) + 0.01 * y.var()
        volume = np.linalg.slogdet(precision)[1] - np.log(precision.sum())
        log_weights.append(np.log(priors).sum() + (volume - len(y) * np.log(misfit)) / 2)
        means.append(mu + quality @ projects.T @ precision @ (y - mu))
    weights = np.exp(np.array(log_weights) - max(log_weights))
    assert event.rank().scores == pytest.approx(weights @ means / weights.sum(), abs=0.01)


def test_the_nodes_give_the_mean_and_covariance_of_a_normal_density():
    mean, precision = np.array([3.0, -4.0]), np.array([[4.0, 1.5], [1.5, 2.0]])

    def log_density(point):
        return -(point - mean) @ precision @ (point - mean) / 2

    peak = find_peak(log_density, np.zeros(2), tolerance=1e-9)
    points, log_weights = nodes(peak, [3, 2], widest=10)
    weights = np.exp(log_weights + [log_density(point) for point in points])
    assert peak.converged
    assert weights @ points / weights.sum() == pytest.approx(mean)
    assert np.cov(points.T, aweights=weights, ddof=0) == pytest.approx(np.linalg.inv(precision))


def test_a_climb_that_starts_where_the_density_is_convex_still_finds_the_peak():
    peak = find_peak(lambda point: -np.log1p((point[0] - 6) ** 2), np.zeros(1), tolerance=1e-9)
    assert peak.point == pytest.approx([6], abs=1e-3)


def test_a_climb_with_no_peak_says_so():
    assert not find_peak(lambda point: point[0], np.zeros(1), tolerance=1e-6).converged
