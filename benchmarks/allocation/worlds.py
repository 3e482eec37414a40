"""Events in which every mark that any judge would give is fixed beforehand.

Each way of judging uncovers some of the same marks, so comparisons between them are paired.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from benchmarks.engine.comparison import regret
from benchmarks.engine.data import Columns
from benchmarks.engine.simulation import Design, Event, Scenario
from judging.engine.allocation import Contest, Rules, next_reviews, plan_assignments
from judging.engine.arrays import Floats, Ints

Pairs = list[tuple[int, int]]

DRAWS = 1000  # A quarter of the default, to save time; it can only blunt focus a little.

_DESIGNS = 5  # Projects and judges are drawn alike, so a few assignments can serve every event.
_SHARED_JUDGES = 0.3


@dataclass(frozen=True)
class Size:
    projects: int
    judges: int
    places: int = 3
    tracks: int = 1  # With several, three judges in ten cover a second one.

    def __str__(self) -> str:
        tracks = f", {self.tracks} tracks" if self.tracks > 1 else ""
        return f"{self.projects:,} projects, {self.judges:,} judges{tracks}"

    @property
    def track_of(self) -> Ints:
        return np.arange(self.projects) % self.tracks

    @property
    def rules(self) -> Rules:
        panels = {
            track: list(range(track, self.judges, self.tracks)) for track in range(self.tracks)
        }
        for judge in range(round(_SHARED_JUDGES * self.judges) if self.tracks > 1 else 0):
            panels[(judge + 1) % self.tracks].append(judge)
        return Rules(dict(enumerate(self.track_of.tolist())), panels)

    @property
    def track_prizes(self) -> list[Contest]:
        tracks = range(self.tracks) if self.tracks > 1 else ()
        return [Contest(track, 1, range(track, self.projects, self.tracks)) for track in tracks]

    def worlds(self, count: int, seed: int, **changes: Any) -> Iterator["World"]:
        """Standard events, or with `changes`, another `Scenario`."""
        projects, judges = np.indices((self.projects, self.judges)).reshape(2, -1)
        scenario = Scenario(lambda _: Design(judges, projects, self.track_of), **changes)
        for number, event in enumerate(scenario.events(count, seed)):
            marks = event.marks.reshape(self.projects, self.judges, -1)
            yield World(self, event.truth, marks, number, event.scale)


@dataclass(frozen=True)
class World:
    size: Size
    truth: Floats
    marks: Floats  # Projects by judges by criteria
    seed: int
    scale: tuple[float, float] | None = None

    @classmethod
    def of_panel(cls, panel: Columns, seed: int) -> "World":
        """A real panel in which every judge marked everything. Its mean is the truth."""
        rng = np.random.default_rng(seed)
        _, judges = np.unique(panel.judges, return_inverse=True)
        _, projects = np.unique(panel.projects, return_inverse=True)
        marks = np.full((projects.max() + 1, judges.max() + 1, 1), np.nan)
        marks[projects, judges, 0] = panel.scores
        # Shuffled, so that an order of merit in the file cannot line up with the assignment.
        marks = rng.permutation(rng.permutation(marks), axis=1)
        return cls(Size(*marks.shape[:2]), marks.mean(axis=(1, 2)), marks, seed)

    @classmethod
    def of_raters(cls, grid: Floats, judges: int, places: int, seed: int) -> "World":
        """Some of a full grid's raters as the judges. The mean of all the others is the truth."""
        rng = np.random.default_rng(seed)
        marks = rng.permutation(rng.permutation(grid), axis=1)
        truth = marks[:, judges:].mean(axis=1)
        return cls(Size(len(marks), judges, places), truth, marks[:, :judges, None], seed)

    def event(self, pairs: Pairs) -> Event:
        judges, projects = np.array(pairs).T
        design = Design(judges, projects, self.size.track_of)
        return Event(design, self.truth, self.marks[projects, judges], self.scale)

    def regret(self, event: Event, method: str = "joint") -> float:
        return regret(event.rank(method), self.truth, self.size.places)

    def even(self, reviews: int) -> Pairs:
        return list(_assignment(self.size, reviews, self.seed % _DESIGNS))

    def focus(
        self, pairs: Pairs, extra: int, batch: int, contests: Sequence[Contest] | None = None
    ) -> Pairs:
        """The pairs and `extra` more, chosen a batch at a time with a fresh fit before each."""
        rules, top = self.size.rules, self.size.places
        for spent in range(0, extra, batch):
            seed, count = self.seed + len(pairs), min(batch, extra - spent)
            ranking = self.event(pairs).rank(draws=DRAWS, seed=seed)
            pairs = pairs + next_reviews(
                ranking, top=top, count=count, contests=contests, rules=rules, seed=seed
            )
        return pairs

    def focused(self, reviews: int = 3, baseline: int = 2, batch: int | None = None) -> Event:
        """With `reviews` per project on average. A batch is by default a tenth of the field."""
        projects = self.size.projects
        extra = (reviews - baseline) * projects
        return self.event(self.focus(self.even(baseline), extra, batch or -(-projects // 10)))


@dataclass(frozen=True)
class Replay(Scenario):
    """Events that were already judged, for the studies that take a `Scenario`."""

    played: Sequence[Event] = field(default=(), compare=False)

    @classmethod
    def of(cls, events: Sequence[Event]) -> "Replay":
        return cls(lambda _: events[0].design, played=events)

    def events(self, count: int, seed: int) -> Iterator[Event]:
        return iter(self.played[:count])


@cache
def _assignment(size: Size, reviews: int, seed: int) -> Pairs:
    return plan_assignments(size.rules, wanted=reviews, seed=seed).pairs
