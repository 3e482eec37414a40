"""Overlapping judges in many different ways, by swapping the judges of two new reviews.

Leniency is measured through projects that judges share, and best when every two judges share
about equally many (a balanced incomplete block design). A swap changes no coverage and no load.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

import numpy as np
import scipy

from ..arrays import Grouping, Ints
from .rules import Roster

_SWEEPS = 6
_EFFORT = 400_000  # Swaps tried, times reviews per project: a second or two
_LINK_ATTEMPTS = 200


class AssignmentMixer:
    """New reviews whose judges can be swapped, beside the held ones, which stay."""

    def __init__(self, roster: Roster, projects: Ints, judges: Ints) -> None:
        self.roster = roster
        self.projects: list[int] = projects.tolist()
        self.judges: list[int] = judges.tolist()
        # Reviews whose judges are likely to be free to change places.
        self._pools = [
            *Grouping(roster.track_of[projects], len(roster.panels)).members,
            np.flatnonzero(roster.panels.sum(axis=0)[judges] > 1),
        ]
        self._teams: list[set[int]] = [set() for _ in roster.projects]
        for project, judge in zip(*(side.tolist() for side in self._cells()), strict=True):
            self._teams[project].add(judge)

    def mix(self, rng: np.random.Generator) -> None:
        """Keep each swap that does not raise the sum of squares of the projects judges share."""
        size = max(map(len, self._teams), default=1)
        sweeps = min(_SWEEPS, _EFFORT // max(size * len(self.judges), 1))
        if not sweeps:  # So many reviews of each project overlap well as they are.
            return
        shared: list[Counter[int]] = [Counter() for _ in self.roster.judges]
        for team in self._teams:
            for judge, colleague in permutations(team, 2):
                shared[judge][colleague] += 1
        for _ in range(sweeps):
            for first, second in self._swaps(rng):
                a, b = self.judges[first], self.judges[second]
                with_a = self._teams[self.projects[first]]
                with_b = self._teams[self.projects[second]]
                # A colleague on only one of the two projects trades one judge for the other.
                moves = [(a, b, c) for c in with_a - with_b if c != a]
                moves += [(b, a, c) for c in with_b - with_a if c != b]
                if sum(shared[new][c] + 1 - shared[old][c] for old, new, c in moves) <= 0:
                    for old, new, c in moves:
                        shared[old][c] = shared[c][old] = shared[c][old] - 1
                        shared[new][c] = shared[c][new] = shared[c][new] + 1
                    self._swap(first, second)

    def link(self, rng: np.random.Generator) -> None:
        """Keep each swap between two groups of projects that makes them one."""
        groups, attempts = self.groups(), _LINK_ATTEMPTS
        # With one review each, projects are linked only through their own judge, whoever that is.
        if max(map(len, self._teams), default=0) < 2:
            return
        for _ in range(_SWEEPS):
            if not groups.any():
                return
            for first, second in self._swaps(rng):
                if attempts and groups[self.projects[first]] != groups[self.projects[second]]:
                    attempts -= 1
                    self._swap(first, second)
                    if (after := self.groups()).max() < groups.max():
                        groups = after
                    else:
                        self._swap(first, second)

    def groups(self) -> Ints:
        """Return each project's group, from 0: the connected components of the review graph."""
        projects, judges = self._cells()
        count = len(self.roster.projects)
        size = count + len(self.roster.judges)
        graph = scipy.sparse.csr_array(
            (np.ones(len(judges)), (projects, count + judges)), (size, size)
        )
        _, labels = scipy.sparse.csgraph.connected_components(graph, directed=False)
        return np.unique(labels[:count], return_inverse=True)[1]

    def _cells(self) -> tuple[Ints, Ints]:
        projects, judges = self.roster.held
        return np.r_[projects, self.projects].astype(int), np.r_[judges, self.judges].astype(int)

    def _swaps(self, rng: np.random.Generator) -> Iterator[tuple[int, int]]:
        """Yield random pairs of new reviews whose judges may change places."""
        for reviews in self._pools:
            for a, b in zip(reviews.tolist(), rng.permutation(reviews).tolist(), strict=True):
                if self._may_take(a, self.judges[b]) and self._may_take(b, self.judges[a]):
                    yield a, b

    def _may_take(self, review: int, judge: int) -> bool:
        project = self.projects[review]
        return judge not in self._teams[project] and bool(self.roster.allowed[project, judge])

    def _swap(self, first: int, second: int) -> None:
        both = {self.judges[first], self.judges[second]}
        self._teams[self.projects[first]] ^= both
        self._teams[self.projects[second]] ^= both
        self.judges[first], self.judges[second] = self.judges[second], self.judges[first]
