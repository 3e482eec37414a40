"""`ridge`: a free mean, and both penalties chosen by exact leave-one-out error over a grid."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from .estimate import Estimate
from .held_out import held_out_residuals
from .scores import Scores
from .solver import Solution
from .variances import Node, Noise

GRID = tuple(2.0**power for power in range(-3, 7))

_WIDEST_FULL_SEARCH = 400  # Beyond this a hundred inversions take minutes, so walk downhill.

Cell = tuple[int, int]  # Places in GRID of the project's and the judge's penalty


def ridge(table: Scores) -> Estimate:
    solver = table.solver(table.standardise(table.values), "project", "judge")

    def solve(cell: Cell) -> Solution:
        return solver.solve({"project": GRID[cell[0]], "judge": GRID[cell[1]], "mean": 0.0})

    @cache
    def cost(cell: Cell) -> tuple[float, int]:
        # Errors that differ only by rounding go to the more cautious penalties.
        return round(float(np.mean(held_out_residuals(solve(cell)) ** 2)), 11), -sum(cell)

    if solver.width <= _WIDEST_FULL_SEARCH:
        places = range(len(GRID))
        best = min(product(places, places), key=cost)
    else:
        best = _descend(cost, start=(GRID.index(1), GRID.index(2)))
    solution = solve(best)
    on_edge = not {0, len(GRID) - 1}.isdisjoint(best)
    return Estimate(table, [Node(1.0, solution, Noise.of(solution))], solution, on_edge=on_edge)


def _descend(cost: Callable[[Cell], tuple[float, int]], start: Cell) -> Cell:
    a, b = start
    around = [(a, b), (a - 1, b), (a + 1, b), (a, b - 1), (a, b + 1)]
    best = min((cell for cell in around if min(cell) >= 0 and max(cell) < len(GRID)), key=cost)
    return start if best == start else _descend(cost, best)
