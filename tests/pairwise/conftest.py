import pytest


@pytest.fixture
def expo(world):
    """The standing cast, with its round made pairwise before anybody has judged."""
    world.round.reviews.all().delete()
    world.change_round(mode="pairwise", spans_tracks=True, places=1)
    world.best_first = [world.kite, world.buoy, world.loaf, world.mend]
    return world
