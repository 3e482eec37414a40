"""`funding_chances`: how sure it is that a budget, spent from the best down, reaches a project."""

from collections.abc import Mapping

import numpy as np

from ..ordering import PlausibleOrders
from ..report import Id

DRAWS_AT_ONCE = 200


def funding_chances(
    ranking: PlausibleOrders, costs: Mapping[Id, int], budget: int
) -> dict[Id, float]:
    """Return each project's chance of being paid for, were the true order known.

    Spending stops at the first project that does not fit. Amounts are whole numbers, such as cents.
    """
    rows, prices = [ranking.codes[project] for project in costs], np.array([*costs.values()])
    draws, funded = ranking.levels, np.zeros(len(rows))
    for start in range(0, draws.shape[1] if rows else 0, DRAWS_AT_ONCE):
        order = np.argsort(-draws[rows, start : start + DRAWS_AT_ONCE], axis=0, kind="stable")
        funded += np.bincount(order[prices[order].cumsum(axis=0) <= budget], minlength=len(rows))
    return dict(zip(costs, (funded / draws.shape[1]).tolist(), strict=True))
