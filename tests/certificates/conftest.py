import pytest

from tests.certificates.helpers import issue, publish_with_winner


@pytest.fixture
def published(world):
    return publish_with_winner(world, world.kite)


@pytest.fixture
def award(world, published):
    """The participant's certificate for winning, with all the others issued too."""
    issue(world)
    return world.participant.certificates.get(kind="winner")
