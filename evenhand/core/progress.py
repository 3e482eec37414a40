"""How long work tells whoever is waiting how far it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

# Called with the steps done so far, and the steps in all.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """For work that nobody is waiting on."""


class Steps:
    """Counts towards a known total."""

    def __init__(self, progress: Progress, total: int) -> None:
        self.progress, self.done, self.total = progress, 0, total
        progress(0, total)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        self.progress(self.done, self.total)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar on standard error. It goes when the work ends, and never reaches a pipe or a log."""
    console = Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
