"""Who may review what: as the caller states it, and as arrays."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from ..arrays import Ints, Mask
from ..scores import plain_ids, sorted_ids

Key = Any  # A string or an integer. Results hold the caller's own ids, so they keep its type.
Pair = tuple[Key, Key]  # A judge and a project


@dataclass(frozen=True)
class Rules:
    tracks: Mapping[Key, Key]  # Every project to be judged, to its track
    panels: Mapping[Key, Sequence[Key]]  # A track to its judges
    barred: Collection[Pair] = ()  # Conflicts and recusals
    capacity: Mapping[Key, int] = field(default_factory=dict)  # A judge's most reviews in all
    held: Collection[Pair] = ()  # Every review that exists, finished or under way
    other_work: Mapping[Key, int] = field(default_factory=dict)  # Reviews not listed in `held`


class Roster:
    """The rules, with projects and judges numbered in the order of their ids."""

    def __init__(self, rules: Rules) -> None:
        for judge, most in rules.capacity.items():
            if most < 0:
                raise ValueError(f"judge {judge!r} needs a capacity of 0 or more, not {most}")
        held = {(judge, project) for judge, project in rules.held}
        self.projects = numbered(rules.tracks, "project")
        everyone = chain(*rules.panels.values(), (judge for judge, _ in held))
        self.judges = numbered(everyone, "judge")

        tracks = numbered(rules.tracks.values(), "track")
        self.track_of: Ints = positions(tracks, (rules.tracks[p] for p in self.projects))
        self.panels: Mask = np.zeros((len(tracks), len(self.judges)), dtype=bool)
        for track, code in tracks.items():
            self.panels[code, positions(self.judges, rules.panels.get(track, ()))] = True

        self.held = self._cells(held)
        self.allowed: Mask = self.panels[self.track_of]  # Projects by judges: possible new reviews
        self.allowed[self.held] = self.allowed[self._cells(rules.barred)] = False

        self.coverage: Ints = np.bincount(self.held[0], minlength=len(self.projects))
        # Work on a project that has left the round was still work.
        busy = positions(self.judges, (judge for judge, _ in held))
        other = np.array([rules.other_work.get(judge, 0) for judge in self.judges], dtype=np.intp)
        self.loads: Ints = np.bincount(busy, minlength=len(self.judges)) + other
        most_possible = self.loads + self.allowed.sum(axis=0)
        limits = [
            min(rules.capacity.get(judge, possible), possible)
            for judge, possible in zip(self.judges, most_possible.tolist(), strict=True)
        ]
        self.spare: Ints = np.maximum(np.array(limits, dtype=np.intp) - self.loads, 0)

    def pairs(self, projects: Iterable[int], judges: Iterable[int]) -> list[Pair]:
        project_ids, judge_ids = list(self.projects), list(self.judges)
        return [(judge_ids[j], project_ids[p]) for p, j in zip(projects, judges, strict=True)]

    def _cells(self, pairs: Iterable[Pair]) -> tuple[Ints, Ints]:
        known = [(j, p) for j, p in pairs if j in self.judges and p in self.projects]
        return (
            positions(self.projects, (project for _, project in known)),
            positions(self.judges, (judge for judge, _ in known)),
        )


def numbered(ids: Iterable[Key], kind: str) -> dict[Key, int]:
    distinct = sorted_ids(set(plain_ids(list(ids), kind)))
    return {id_: code for code, id_ in enumerate(distinct)}


def positions(codes: Mapping[Key, int], ids: Iterable[Key]) -> Ints:
    return np.array([codes[id_] for id_ in ids], dtype=np.intp)


def require_at_least(least: int, **values: float) -> None:
    for name, value in values.items():
        if not value >= least:
            raise ValueError(f"{name} must be at least {least}, not {value}")
