"""What has to hold before the portal starts: nobody else is setting it up, and it can write."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Wait until no other process is setting this database up, and then keep the others waiting."""
    if connection.vendor == "sqlite":
        # The folder, because closing any handle on the file would drop SQLite's own locks.
        folder = os.open(_sqlite_file().parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)
        return
    # Behind a pooler only a transaction can own a lock, and waiting in one would use up the pool.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        while True:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(hashtext('evenhand: migrate'))")
            if cursor.fetchone()[0]:
                break
            cursor.execute("ROLLBACK")
            time.sleep(0.2)
        yield


def unwritable_paths() -> list[Path]:
    """Return the folders and files that the portal has to write to, and may not."""
    needed = [_sqlite_file().parent, _sqlite_file()] if connection.vendor == "sqlite" else []
    if isinstance(storages["default"], FileSystemStorage):
        needed += [settings.DATA_DIR, Path(settings.MEDIA_ROOT)]
    return [path for path in needed if path.exists() and not os.access(path, os.W_OK)]


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])
