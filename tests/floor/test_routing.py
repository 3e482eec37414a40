import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.floor import walks
from judging.floor.routing import Occupancy, choose_route


@given(st.integers(0, 2**32), st.integers(0, 30), st.booleans())
def test_a_route_starts_at_a_free_least_seen_table_and_repeats_none(seed, size, pairwise):
    rng = np.random.default_rng(seed)
    looks, present, expected = rng.integers(0, [[5], [2], [3]], (3, size))
    occupancy = Occupancy(np.sort(rng.integers(0, 3, size)), 3, looks, present, expected)
    wanted, values = rng.random(size) < 0.6, rng.random(size) ** 20 if pairwise else None
    route = choose_route(occupancy, wanted=wanted, trail=[], length=5, rng=rng, values=values)
    free = wanted & (present == 0)
    assert len(set(route)) == len(route) == (min(5, wanted.sum()) if free.any() else 0)
    assert wanted[route].all()
    for table in route[:1]:
        assert free[table]
        assert min(looks[table], 3) == min(looks[free].min(), 3)


def test_a_judge_walks_to_tables_nearby_and_changes_zone_after_four():
    nobody = np.zeros(200, dtype=np.intp)
    occupancy, rng = (
        Occupancy(np.arange(200) // 100, 3, nobody, nobody, nobody),
        np.random.default_rng(0),
    )
    route = np.array(
        choose_route(occupancy, wanted=nobody == 0, trail=[], length=9, rng=rng, start=50)
    )
    assert occupancy.zones[route].tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 0]
    assert np.abs(np.diff(route))[[0, 1, 2, 4, 5, 6]].max() <= 4


def test_a_whole_expo_gives_every_project_its_reviews_and_links_every_zone():
    trails = walks.trails("Evenhand", np.random.default_rng(0))
    assert set(np.bincount(np.concatenate(trails))) == {walks.REVIEWS}
    assert min(len(set(walks.ZONE_OF[trail])) for trail in trails if len(trail) > 6) >= 2
