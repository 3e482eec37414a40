"""A round's comparisons as they were given, and the policies for projects entered twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..duplicates import apply_policy, families, require_policy


class Duel(NamedTuple):
    judge: str
    winner: str
    loser: str
    weight: float = 1.0

    @property
    def pair(self) -> tuple[str, str]:
        return self.winner, self.loser


@dataclass(frozen=True)
class Tournament:
    duels: Sequence[Duel]
    projects: Sequence[str] = ()  # Entries to list even if they were never compared
    tracks: Mapping[str, str] = field(default_factory=dict)  # Project to track
    # A later copy to the earliest one, in order of submission.
    duplicates: Mapping[str, str] = field(default_factory=dict)
    tie_break: bool = False  # Whether the projects are here because they were level

    def resolved(self, policy: str) -> "Tournament":
        """Apply the duplicates policy. The result's `duplicates` stay listed, but unranked."""
        require_policy(policy)
        if policy == "unrank-later" or not self.duplicates:
            return self
        copies_of = families(self.duplicates)
        gone = {c for copies in copies_of for c in copies if c != apply_policy(copies, policy)[0]}
        duels = (
            self._merged()
            if policy == "merge"
            else [d for d in self.duels if gone.isdisjoint(d.pair)]
        )
        projects = [project for project in self.projects if project not in gone]
        return replace(self, duels=duels, projects=projects, duplicates={})

    def _merged(self) -> list[Duel]:
        """Merge the copies, keeping a judge's comparison of the latest one with each rival."""
        age = {c: n for copies in families(self.duplicates) for n, c in enumerate(copies)}
        duels, latest = [], {}
        for duel in sorted(self.duels, key=lambda d: (sum(age.get(p, 0) for p in d.pair), d)):
            winner, loser = (self.duplicates.get(project, project) for project in duel.pair)
            if age.keys().isdisjoint(duel.pair):
                duels.append(duel)
            elif winner != loser:
                merged = duel._replace(winner=winner, loser=loser)
                latest[duel.judge, frozenset(merged.pair)] = merged
        return [*duels, *latest.values()]
