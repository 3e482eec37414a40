import pytest

from events.models import Role
from submissions.models import Membership


@pytest.fixture
def open_world(world):
    """Submissions are open, and the team behind `kite` has a second member."""
    world.open_submissions()
    world.teammate = world.person("teammate", Role.PARTICIPANT)
    Membership.objects.create(team=world.kite.team, person=world.teammate)
    world.newcomer = world.person("newcomer", Role.PARTICIPANT)
    return world
