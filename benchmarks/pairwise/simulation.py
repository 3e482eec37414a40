"""A pairwise event, played vote by vote with the product's rule for the next table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from judging.engine.allocation import Contest
from judging.engine.pairwise import ComparisonRanking, Guide, fit_comparisons
from judging.engine.pairwise.choice import refit_interval
from judging.engine.pairwise.strengths import ROUGH
from judging.floor.routing import Occupancy, choose_route

ROUTE_LENGTH = 5  # As on a judge's phone


@dataclass(frozen=True)
class Expo:
    """Every judge is at a table all the time, and no table has two."""

    projects: int = 100
    judges: int = 55
    places: int = 5
    spread: float = 1.5
    random_share: float = 0.1
    baseline: int = 2  # Visits to every table before the prizes steer; a new round's default
    aimed: bool = True  # Otherwise the least seen table is always next
    zones: int = 4
    sharpness_sd: float = 0.0  # Of the logarithm of the careful judges' reliability
    impression_sd: float = 0.0  # A judge's own view of a project, in both of its comparisons
    tail_freedom: float | None = None  # Strengths from Student's t instead of a normal
    tracks: int = 1  # With more, each judge stays in one, and they differ in strength
    track_sd: float = 0.0

    def events(self, count: int, seed: int) -> Iterator["Floor"]:
        return (Floor(self, np.random.default_rng([seed, number])) for number in range(count))


class Floor:
    def __init__(self, expo: Expo, rng: np.random.Generator) -> None:
        self.expo, self.rng = expo, rng
        self.track = np.arange(expo.projects) % expo.tracks
        if freedom := expo.tail_freedom:
            own = rng.standard_t(freedom, expo.projects) * np.sqrt((freedom - 2) / freedom)
        else:
            own = rng.standard_normal(expo.projects)
        self.truth = expo.spread * own + rng.normal(0, expo.track_sd, expo.tracks)[self.track]
        self.sharpness = rng.lognormal(0, expo.sharpness_sd, expo.judges)
        self.sharpness[: round(expo.random_share * expo.judges)] = 0
        self.views = self.truth + rng.normal(0, expo.impression_sd, (expo.judges, expo.projects))
        self.votes: list[tuple[int, int, int]] = []
        self.unseen = np.arange(expo.judges)[:, None] % expo.tracks == self.track
        self.visits = np.zeros(expo.projects, dtype=int)
        self.zones = np.arange(expo.projects) * expo.zones // expo.projects
        self.present, self.expected = np.zeros((2, expo.projects), dtype=int)
        self.routes: dict[int, list[int]] = {}
        self.trails: list[list[int]] = [[] for _ in range(expo.judges)]
        self._refit()
        for judge in range(expo.judges):
            self._send(judge)

    def play(self, votes: int) -> "Floor":
        """Until there are so many votes. Whoever finishes next is a matter of chance."""
        while len(self.votes) < votes and self.routes:
            judge = list(self.routes)[self.rng.integers(len(self.routes))]
            table, *later = self.routes.pop(judge)
            self.present[table] -= 1
            self.expected[later] -= 1
            self.visits[table] += 1
            if trail := self.trails[judge]:
                self._vote(judge, table, trail[-1])
            trail.append(table)
            self._send(judge)
        return self

    def ranking(self, **options: Any) -> ComparisonRanking:
        judges, winners, losers = np.array(self.votes, dtype=int).reshape(-1, 3).T
        tracks = dict(enumerate(self.track.tolist()))
        return fit_comparisons(
            judges, winners, losers, entries=list(tracks), tracks=tracks, **options
        )

    def regret(self, ranking: ComparisonRanking) -> float:
        places = self.expo.places
        lost = np.sort(self.truth)[-places:].mean() - self.truth[ranking.ranked[:places]].mean()
        return float(lost / self.expo.spread)

    def _vote(self, judge: int, one: int, other: int) -> None:
        lead = self.views[judge, one] - self.views[judge, other]
        wins = self.rng.random() < expit(self.sharpness[judge] * lead)
        self.votes.append((judge, one, other) if wins else (judge, other, one))
        if self.expo.aimed and len(self.votes) % refit_interval(self.expo.projects) == 0:
            self._refit()

    def _refit(self) -> None:
        self.guide = Guide.of(self.ranking(tolerance=ROUGH), [Contest("top", self.expo.places)])

    def _send(self, judge: int) -> None:
        expo, trail, wanted = self.expo, self.trails[judge], self.unseen[judge]
        values = None
        if expo.aimed:
            values = wanted * self.guide.visit_values(
                trail[-1] if trail else None, np.arange(len(wanted))
            )
        baseline = expo.baseline if expo.aimed else expo.judges
        hall = Occupancy(self.zones, baseline, self.visits, self.present, self.expected)
        route = choose_route(
            hall, wanted=wanted, trail=trail, length=ROUTE_LENGTH, rng=self.rng, values=values
        )
        if route:
            self.routes[judge] = route
            self.present[route[0]] += 1
            self.expected[route[1:]] += 1
            self.unseen[judge, route[0]] = False
