import numpy as np
import pytest

from judging.engine.ranks import chance_above, order_only


@pytest.mark.parametrize(("size", "itemsize"), [(0, 1), (1, 1), (128, 1), (129, 2), (5000, 2)])
@pytest.mark.parametrize("decimals", [0, 9])
def test_levels_keep_every_comparison_and_tie_of_the_draws(size, itemsize, decimals):
    rng = np.random.default_rng(size)
    draws = (rng.normal(size=(size, 1)) + rng.normal(size=(size, 200))).round(decimals)
    levels = order_only(draws)
    assert (levels.shape, levels.itemsize) == (draws.shape, itemsize)
    assert (np.argsort(-levels, 0, "stable") == np.argsort(-draws, 0, "stable")).all()
    for one, other in rng.integers(size or 1, size=(min(size, 100), 2)):
        assert chance_above(levels[one], levels[other]) == chance_above(draws[one], draws[other])
