"""Reports the progress of long work: in a terminal, or through a file to a waiting page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

# Called with the steps done so far, and the steps in all.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """Ignore a report of progress."""


class StepCounter:
    """A counter that reports progress towards a known total."""

    def __init__(self, progress: Progress, total: int) -> None:
        self.progress, self.done, self.total = progress, 0, total
        progress(0, total)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        self.progress(self.done, self.total)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """Show a bar on standard error while the work lasts, unless that is a pipe or a log."""
    import rich.console  # Only commands draw, so the server never loads it.
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def progress_file(name: str) -> Iterator[Progress]:
    """Report through a file, as nobody sees a job's database writes until it commits."""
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
    """Return a job's progress in percent, or 0 if it is not running."""
    try:
        return int.from_bytes(_path(name).read_bytes())
    except FileNotFoundError:
        return 0


def _path(name: str) -> Path:
    return Path(settings.DATA_DIR, "progress", name)
