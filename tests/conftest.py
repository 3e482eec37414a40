import gc
import shutil

import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from audit import triggers
from events.cache import clear_caches
from tests.database import Snapshot, migrated_sqlite
from tests.world import World

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_itemcollected(item):
    uses = {*item.fixturenames, *(mark.name for mark in item.iter_markers())}
    if "browser" in uses:
        item.add_marker(pytest.mark.browser)
    if uses & {"db", "django_db", "transactional_db", "serve"}:
        item.add_marker(pytest.mark.database)


def pytest_collection_finish():
    gc.freeze()  # As the server does: no search for cycles walks the imported modules again.


@pytest.fixture(scope="session")
def empty_sqlite(pytestconfig):
    """A migrated database to copy. It is kept between runs, until `--cache-clear`."""
    return migrated_sqlite(pytestconfig.cache.mkdir("databases"))


@pytest.fixture(scope="session")
def django_db_keepdb(request, django_db_modify_db_settings):
    """Start from a copy on SQLite, since migrating takes longer than most test files."""
    if connection.vendor != "sqlite":
        return False
    shutil.copy(request.getfixturevalue("empty_sqlite"), connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(autouse=True)
def forget_pages():
    """A rolled-back test hands its keys on to the next one."""
    clear_caches()


@pytest.fixture(scope="module")
def world_snapshot(django_db_setup, django_db_blocker):
    """Taken for each file, so that the times in it are never more than moments old."""
    with django_db_blocker.unblock():
        return Snapshot(World)


@pytest.fixture
def world(request, db, world_snapshot):
    # Emptying the tables after a test that commits gives the permissions new keys.
    return World() if "transactional_db" in request.fixturenames else world_snapshot.restore()


@pytest.fixture
def committed(transactional_db):
    """For tests with several connections, whose writes really commit."""
    triggers.install(connection)
    yield
    # Emptying the tables afterwards is just what the triggers forbid.
    triggers.remove(connection)


@pytest.fixture
def freeze(monkeypatch):
    return lambda moment: monkeypatch.setattr("django.utils.timezone.now", lambda: moment)
