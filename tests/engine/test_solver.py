import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import lsmr

from judging.engine.arrays import Grouping
from judging.engine.solver import Solver

PENALTIES = {"project": 0.7, "judge": 2.5, "track": 4.0, "mean": 0.0}


class Problem:
    def __init__(self, projects, judges, reviews):
        rng = np.random.default_rng(reviews)
        sizes = {"project": projects, "judge": judges, "track": 3, "mean": 1}
        self.groupings = {n: Grouping(rng.integers(s, size=reviews), s) for n, s in sizes.items()}
        self.y = rng.normal(size=reviews)
        self.solution = Solver(self.groupings, self.y).solve(PENALTIES)
        self.design = np.hstack([np.eye(g.size)[g.codes] for g in self.groupings.values()])
        self.penalties = np.repeat(list(PENALTIES.values()), list(sizes.values()))
        self.normal = self.design.T @ self.design + np.diag(self.penalties)

    def by_lsmr(self, y, keep=slice(None)):
        stacked = sparse.csr_array(np.vstack([self.design[keep], np.diag(self.penalties**0.5)]))
        target = np.concatenate([y[keep], np.zeros(len(self.penalties))])
        return lsmr(stacked, target, atol=1e-14, btol=1e-14, maxiter=5000)[0]


def joined(effects):
    return np.concatenate([effects[name] for name in PENALTIES])


@pytest.fixture(
    scope="module",
    params=[(12, 5, 40), (5, 12, 40), (150, 90, 700), (90, 150, 700)],
    ids=["dense", "dense with more judges", "sparse", "sparse with more judges"],
)
def problem(request):
    return Problem(*request.param)


def test_effects_match_lsmr(problem):
    assert joined(problem.solution.effects) == pytest.approx(problem.by_lsmr(problem.y), abs=1e-9)


def test_the_minimum_and_the_determinant_match_the_full_normal_equations(problem):
    effects = problem.by_lsmr(problem.y)
    minimum = np.sum((problem.y - problem.design @ effects) ** 2) + problem.penalties @ effects**2
    assert problem.solution.sum_of_squares == pytest.approx(minimum)
    assert problem.solution.log_determinant == pytest.approx(np.linalg.slogdet(problem.normal)[1])


def test_leverages_are_the_diagonal_of_the_hat_matrix(problem):
    hat = problem.design @ np.linalg.solve(problem.normal, problem.design.T)
    assert problem.solution.leverages == pytest.approx(hat.diagonal())


def test_errors_have_the_posterior_covariance(problem):
    errors = joined(problem.solution.errors(8000, np.random.default_rng(0)))
    whitened = np.linalg.cholesky(problem.normal).T @ errors
    assert np.abs(whitened @ whitened.T / 8000 - np.eye(len(errors))).max() < 0.06


def test_leaving_reviews_out_equals_solving_without_them(problem):
    keep = problem.groupings["judge"].codes > 1
    change = problem.solution.change_without(np.flatnonzero(~keep))
    moved = joined(problem.solution.effects) + joined(change)
    assert moved == pytest.approx(problem.by_lsmr(problem.y, keep), abs=1e-9)


def test_shifting_the_scores_equals_solving_for_the_shift(problem):
    shift = np.cos(np.arange(len(problem.y)))
    change = problem.solution.change_with(shift)
    assert joined(change) == pytest.approx(problem.by_lsmr(shift), abs=1e-9)


def test_penalties_that_determine_nothing_are_refused(problem):
    with pytest.raises(np.linalg.LinAlgError, match="undetermined"):
        problem.solution.solver.solve(PENALTIES | {"track": -1e6})
