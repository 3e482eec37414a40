import numpy as np
import pytest

from judging.engine.arrays import Grouping
from judging.engine.solver import least_squares, lsmr
from judging.engine.solver.cholesky import CholeskySolver
from judging.engine.solver.iterative import IterativeSolver

PENALTIES = {"project": 0.7, "judge": 2.5, "track": 4.0, "mean": 0.0}
SPARSE = [(150, 90, 700), (90, 150, 700)]


class Problem:
    def __init__(self, solver, projects, judges, reviews):
        rng = np.random.default_rng(reviews)
        sizes = {"project": projects, "judge": judges, "track": 3, "mean": 1}
        self.groupings = {n: Grouping(rng.integers(s, size=reviews), s) for n, s in sizes.items()}
        self.y = rng.normal(size=reviews)
        self.is_exact = solver is CholeskySolver
        self.solution = solver(self.groupings, self.y).solve(PENALTIES)
        self.design = np.hstack([np.eye(g.size)[g.codes] for g in self.groupings.values()])
        self.penalties = np.repeat(list(PENALTIES.values()), list(sizes.values()))
        self.normal = self.design.T @ self.design + np.diag(self.penalties)

    def effects(self, y, keep=slice(None)):
        design = self.design[keep]
        return np.linalg.solve(design.T @ design + np.diag(self.penalties), design.T @ y[keep])


def joined(effects):
    return np.concatenate([effects[name] for name in PENALTIES])


@pytest.fixture(
    scope="module",
    params=[
        *((CholeskySolver, *size) for size in [(12, 5, 40), (5, 12, 40), *SPARSE]),
        *((IterativeSolver, *size) for size in SPARSE),
    ],
    ids=lambda param: f"{param[0].__name__} {param[1:]}",
)
def problem(request):
    return Problem(*request.param)


def test_sparse_least_squares_solves_each_set_of_penalties(problem):
    others = PENALTIES | {"project": 0.01, "judge": 30.0}
    found = joined(least_squares(problem.groupings, problem.y, [PENALTIES, others]))
    assert found[:, 0] == pytest.approx(problem.effects(problem.y), abs=1e-10)
    assert found[:, 1] == pytest.approx(
        joined(problem.solution.solver.solve(others).effects), abs=1e-7
    )


def test_sparse_least_squares_that_runs_out_of_steps_gives_no_answer(problem, monkeypatch):
    monkeypatch.setattr(lsmr, "_MOST_STEPS", 2)
    with pytest.raises(ArithmeticError, match="did not converge"):
        least_squares(problem.groupings, problem.y, [PENALTIES])


def test_effects_match_the_full_normal_equations(problem):
    assert joined(problem.solution.effects) == pytest.approx(problem.effects(problem.y), abs=1e-9)


def test_the_minimum_and_the_determinant_match_the_full_normal_equations(problem):
    effects = problem.effects(problem.y)
    minimum = np.sum((problem.y - problem.design @ effects) ** 2) + problem.penalties @ effects**2
    assert problem.solution.sum_of_squares == pytest.approx(minimum)
    assert problem.solution.log_determinant == pytest.approx(
        np.linalg.slogdet(problem.normal)[1], abs=1e-9 if problem.is_exact else 2
    )


def test_leverages_are_the_diagonal_of_the_hat_matrix(problem):
    hat = problem.design @ np.linalg.solve(problem.normal, problem.design.T)
    assert problem.solution.leverages == pytest.approx(
        hat.diagonal(), abs=1e-9 if problem.is_exact else 0.02
    )


def test_errors_have_the_posterior_covariance(problem):
    errors = joined(problem.solution.errors(8000, np.random.default_rng(0)))
    whitened = np.linalg.cholesky(problem.normal).T @ errors
    assert np.abs(whitened @ whitened.T / 8000 - np.eye(len(errors))).max() < 0.06


def test_leaving_reviews_out_equals_solving_without_them(problem):
    keep = problem.groupings["judge"].codes > 1
    change = problem.solution.change_without(np.flatnonzero(~keep))
    moved = joined(problem.solution.effects) + joined(change)
    assert moved == pytest.approx(problem.effects(problem.y, keep), abs=1e-9)


def test_shifting_the_scores_equals_solving_for_the_shift(problem):
    shift = np.cos(np.arange(len(problem.y)))
    change = problem.solution.change_with(shift)
    assert joined(change) == pytest.approx(problem.effects(shift), abs=1e-9)


def test_penalties_that_determine_nothing_are_refused():
    problem = Problem(CholeskySolver, 12, 5, 40)
    with pytest.raises(np.linalg.LinAlgError, match="undetermined"):
        problem.solution.solver.solve(PENALTIES | {"track": -1e6})
