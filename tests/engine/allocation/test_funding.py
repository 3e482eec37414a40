import numpy as np
import pytest

from judging.engine import fit
from judging.engine.allocation import funding_chances


def ranking(seed):
    chance = np.random.default_rng(seed)
    judges, projects = np.divmod(np.arange(60), 12)
    scores = chance.normal(size=12)[projects] + chance.normal(size=60)
    return fit(judges.tolist(), projects.tolist(), scores.tolist())


@pytest.mark.parametrize("seed", range(5))
def test_with_equal_costs_they_are_the_chances_of_a_top_place(seed):
    fitted = ranking(seed)
    chances = funding_chances(
        fitted.plausible_orders(), dict.fromkeys(fitted.ranked, 10), budget=49
    )
    assert chances == pytest.approx({row["id"]: row["p_top"] for row in fitted.rows(4)}, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_no_draw_overspends_and_one_that_costs_too_much_is_never_funded(seed):
    fitted = ranking(seed)
    costs = dict(zip(fitted.ranked, [101, *range(10, 65, 5)], strict=True))
    chances = funding_chances(fitted.plausible_orders(), costs, budget=100)
    assert chances[fitted.ranked[0]] == 0
    assert 0 < sum(costs[id] * chance for id, chance in chances.items()) <= 100
