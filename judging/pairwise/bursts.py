"""Runs of comparisons that came faster than anybody could look at a project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from events.models import Person

TOO_FAST = timedelta(seconds=15)
# One or two are a judge catching up on tables that they have already seen.
SHORTEST_BURST = 3


@dataclass(frozen=True)
class Burst:
    """A run of too-fast comparisons, which excluding its span of time leaves out."""

    judge: Person
    starts_at: datetime
    ends_at: datetime
    comparisons: int
    seconds_each: float


def bursts(judge: Person, times: Sequence[datetime]) -> Iterator[Burst]:
    """Yield the judge's bursts. The first comparison of a run followed a proper look."""
    steps = pairwise(sorted(times))
    for is_fast, group in groupby(steps, key=lambda step: step[1] - step[0] < TOO_FAST):
        if is_fast and len(run := list(group)) >= SHORTEST_BURST:
            (before, start), (_, last) = run[0], run[-1]
            each = (last - before).total_seconds() / len(run)
            yield Burst(judge, start, last + timedelta(seconds=1), len(run), each)
