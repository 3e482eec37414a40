"""Databases that tests start from."""

import fcntl
import hashlib
import pickle
import tempfile
from pathlib import Path

import django
from django.apps import apps
from django.db import transaction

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


class Snapshot:
    """What `build` returns and the rows that it adds, to be put back without building again."""

    def __init__(self, build):
        tables = [model._base_manager for model in apps.get_models(include_auto_created=True)]
        tables = [table for table in tables if not table.model._meta.proxy]
        with transaction.atomic():
            before = [list(table.values_list("pk", flat=True)) for table in tables]
            built = build()
            added = [list(t.exclude(pk__in=pks)) for t, pks in zip(tables, before, strict=True)]
            transaction.set_rollback(True)
        self.pickled = pickle.dumps((built, list(filter(None, added))))

    def restore(self):
        built, added = pickle.loads(self.pickled)
        for rows in added:  # In any order, as foreign keys are checked at the end.
            type(rows[0])._base_manager.bulk_create(rows)
        return built
