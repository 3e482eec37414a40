"""How far a job is, for the page that waits on it.

It goes through a file, because nobody sees what a job writes to the database until it commits.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from evenhand.core.progress import Progress


@contextmanager
def progress_file(name: str) -> Iterator[Progress]:
    path = _path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"")

    def report(done: int, total: int) -> None:
        # One byte, written in place, is never seen half-written.
        with path.open("r+b") as file:
            file.write(bytes([min(100 * done // max(total, 1), 100)]))

    try:
        yield report
    finally:
        path.unlink(missing_ok=True)


def read_progress(name: str) -> int:
    """In percent. A job that is not running is at 0."""
    try:
        return int.from_bytes(_path(name).read_bytes())
    except FileNotFoundError:
        return 0


def _path(name: str) -> Path:
    return Path(settings.DATA_DIR, "progress", name)
