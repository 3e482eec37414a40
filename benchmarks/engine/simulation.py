"""Simulated events whose true qualities are known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judging.engine import Criterion, Panel, Ranking, Review, fit
from judging.engine.arrays import Floats, Ints

AVERAGE_MARK = 3.2
CRITERIA = tuple(Criterion(key, 1, 1, 5) for key in ("function", "quality", "innovation"))
CRITERION_SD = 0.4

_QUALITIES = np.linspace(-4, 4, 33)


@dataclass(frozen=True)
class Design:
    """Who reviews what. Judges, projects and tracks are numbered from 0."""

    judges: Ints  # Per review
    projects: Ints  # Per review
    tracks: Ints  # Per project


Layout = Callable[[np.random.Generator], Design]


def even(projects: int, judges: int, reviews: int, tracks: int = 1, shared: float = 0) -> Layout:
    """`reviews` per project and even loads. A `shared` part of the judges cover a second track."""

    def lay_out(rng: np.random.Generator) -> Design:
        track_of = np.arange(projects) % tracks
        home = np.arange(judges) % tracks
        second = np.where(rng.random(judges) < shared, (home + 1) % tracks, home)
        load, chosen = np.zeros(judges), np.empty((projects, reviews), dtype=np.intp)
        for project in rng.permutation(projects):
            able = np.flatnonzero((home == track_of[project]) | (second == track_of[project]))
            chosen[project] = able[np.argsort(load[able] + rng.random(len(able)))[:reviews]]
            load[chosen[project]] += 1
        return Design(chosen.ravel(), np.repeat(np.arange(projects), reviews), track_of)

    return lay_out


def pattern_of(panel: Panel) -> Layout:
    """A real event's own pattern of reviews, with its duplicates merged."""
    pairs = sorted({(r.judge, panel.duplicates.get(r.project, r.project)) for r in panel.reviews})
    _, judges = np.unique([judge for judge, _ in pairs], return_inverse=True)
    ids, projects = np.unique([project for _, project in pairs], return_inverse=True)
    _, tracks = np.unique([panel.tracks[id_] for id_ in ids], return_inverse=True)
    return lambda _: Design(judges, projects, tracks)


@dataclass(frozen=True)
class Event:
    design: Design
    truth: Floats  # Per project, before marks are rounded and clipped
    marks: Floats  # Reviews by criteria
    scale: tuple[float, float] | None = None  # As `analyse` takes it from the rubric

    def rank(self, method: str = "joint", draws: int | None = None, seed: int = 0) -> Ranking:
        design = self.design
        return fit(
            design.judges,
            design.projects,
            self.marks.mean(axis=1),
            method=method,
            tracks=dict(enumerate(design.tracks.tolist())),
            scale=self.scale,
            draws=draws,
            seed=seed,
        )

    def panel(self) -> Panel:
        keys, design = [criterion.key for criterion in CRITERIA], self.design
        reviews = [
            Review(f"j{judge}", f"p{project}", dict(zip(keys, marks, strict=True)))
            for judge, project, marks in zip(
                design.judges, design.projects, self.marks.tolist(), strict=True
            )
        ]
        tracks = {f"p{project}": f"t{track}" for project, track in enumerate(design.tracks)}
        return Panel(CRITERIA, reviews, list(tracks), tracks)


@dataclass(frozen=True)
class Scenario:
    """By default the standard event: three criteria, rounded and clipped to marks of 1 to 5."""

    layout: Layout
    quality_sd: float = 0.5
    leniency_sd: float = 0.4
    noise_sd: float = 0.55
    track_sd: float = 0.0
    range_sd: float = 0.0  # Of the log of each judge's stretch
    stretch_noise: bool = True  # Whether a judge's stretch applies to their noise too
    tail_freedom: float | None = None  # Makes the noise Student's t, at the same SD
    flat_share: float = 0.0  # Judges who give everything 4
    random_share: float = 0.0  # Judges who mark at random
    clipped: bool = True  # False lets marks run past the ends of the scale

    def events(self, count: int, seed: int) -> Iterator[Event]:
        return (self.event(np.random.default_rng([seed, number])) for number in range(count))

    def event(self, rng: np.random.Generator) -> Event:
        design = self.layout(rng)
        quality = rng.normal(0, self.quality_sd, len(design.tracks))
        quality += rng.normal(0, self.track_sd, design.tracks.max() + 1)[design.tracks]
        marks = self._marks(quality[design.projects], design.judges, rng)
        return Event(design, AVERAGE_MARK + quality, marks, (1, 5) if self.clipped else None)

    def deserved(self, truth: Floats) -> Floats:
        """True quality on the rubric's scale: the mean score from endlessly many judges."""
        return np.interp(truth - AVERAGE_MARK, _QUALITIES, self._mean_scores)

    @cached_property
    def _mean_scores(self) -> list[float]:
        judges = np.arange(20_000)
        return [
            self._marks(np.full(len(judges), quality), judges, np.random.default_rng(0)).mean()
            for quality in _QUALITIES
        ]

    def _marks(self, quality: Floats, judge: Ints, rng: np.random.Generator) -> Floats:
        judges, reviews = judge.max() + 1, len(judge)
        leniency = rng.normal(0, self.leniency_sd, judges)[judge]
        stretch = rng.lognormal(-(self.range_sd**2) / 2, self.range_sd, judges)[judge]
        noise = self.noise_sd * self._unit_noise(rng, reviews)
        noise *= stretch if self.stretch_noise else 1
        impression = AVERAGE_MARK + leniency + stretch * quality + noise
        marks = impression[:, None] + rng.normal(0, CRITERION_SD, (reviews, len(CRITERIA)))

        habit = rng.random(judges)[judge]
        marks[habit < self.flat_share] = 4
        at_random = habit > 1 - self.random_share
        marks[at_random] = rng.integers(1, 6, (at_random.sum(), 1))
        whole: Floats = np.rint(marks)
        return whole.clip(1, 5) if self.clipped else whole

    def _unit_noise(self, rng: np.random.Generator, size: int) -> Floats:
        if self.tail_freedom is None:
            return rng.standard_normal(size)
        shrink = float(np.sqrt(1 - 2 / self.tail_freedom))
        return rng.standard_t(self.tail_freedom, size) * shrink
