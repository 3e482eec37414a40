import pytest

from tests.archives.zips import FORMAT_1


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def sample(db):
    return FORMAT_1.read_bytes()
