import pytest

from events.models import Role
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.services.rounds import update_round
from tests.factories import make_project


@pytest.fixture
def expo(world):
    """Eight projects of the land track at tables 1 to 8, one of the sea at 9, and no reviews."""
    world.round.reviews.all().delete()
    for name in ["nest", "oven", "pump", "quilt", "raft"]:
        make_project(world.land, name)
    world.walk_in = world.person("walk-in", Role.JUDGE, user=None, tracks=[world.land])
    world.boss = world.access(world.organizer)
    number_tables(world.boss)
    set_on_floor(world.boss, round_id="main", on=True)
    return world


@pytest.fixture
def pairwise(expo):
    update_round(expo.boss, round_id="main", changes={"mode": "pairwise"})
    return expo
