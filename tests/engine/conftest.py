import pytest

from benchmarks.engine.data import read_dogfood
from benchmarks.engine.simulation import pattern_of
from tests.shared import shared_file


@pytest.fixture(scope="session")
def dogfood():
    return read_dogfood(shared_file("data/dogfood-fixtures.json"))


@pytest.fixture(scope="session")
def dogfood_pattern(dogfood):
    return pattern_of(dogfood)
