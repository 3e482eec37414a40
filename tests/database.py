"""Databases that tests start from."""

import fcntl
import hashlib
import tempfile
from pathlib import Path

import django
from django.apps import apps

from audit import triggers
from tests.ops.commands import manage


def migrated_sqlite(cache_dir):
    """Return an empty, migrated SQLite file, which is made anew when a migration changes."""
    sources = [Path(django.__file__), Path(triggers.__file__)]
    for app in apps.get_app_configs():
        sources += sorted(Path(app.path).glob("migrations/*.py"))
    digest = hashlib.sha256(b"".join(s.name.encode() + s.read_bytes() for s in sources))
    path = cache_dir / f"{digest.hexdigest()}.sqlite3"
    with (cache_dir / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Workers that start together migrate once.
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=cache_dir) as data_dir:
                manage(data_dir, "migrate")
                Path(data_dir, "evenhand.sqlite3").rename(path)
    return path
