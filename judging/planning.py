"""Balanced assignment of judges to projects."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np


def plan_assignments(
    *,
    tracks: Mapping[int, int],
    judges: Mapping[int, Sequence[int]],
    held: Collection[tuple[int, int]],
    barred: Collection[tuple[int, int]] = (),
    wanted: int,
    seed: int,
) -> list[tuple[int, int]]:
    """New (judge, project) pairs that bring each project up to `wanted` reviews where possible.

    `tracks` maps projects to their track and `judges` maps tracks to who may review them. `held`
    pairs count as reviews and as load; `barred` pairs only cannot be chosen. Each review goes to
    the least loaded judge, with ties broken at random so that judges overlap in many ways.
    """
    random = np.random.default_rng(seed)
    everyone = sorted({judge for panel in judges.values() for judge in panel})
    seat = {judge: index for index, judge in enumerate(everyone)}
    seats = {track: np.array(sorted(seat[j] for j in panel)) for track, panel in judges.items()}
    load = np.zeros(len(everyone))
    missing = dict.fromkeys(sorted(tracks), wanted)
    taken: dict[int, list[int]] = {project: [] for project in tracks}
    for judge, project in held:
        missing[project] -= 1
        if judge in seat:
            load[seat[judge]] += 1
    for judge, project in (*held, *barred):
        if judge in seat:
            taken[project].append(seat[judge])

    # Tracks with the most work per judge choose first, before shared judges fill up elsewhere.
    sizes = Counter(tracks.values())
    order = {track: -sizes[track] / len(panel) for track, panel in seats.items() if len(panel)}
    projects = [p for p in random.permutation(list(missing)).tolist() if tracks[p] in order]
    planned = []
    for project in sorted(projects, key=lambda project: order[tracks[project]]):
        if missing[project] > 0:
            panel = seats[tracks[project]]
            free = panel[~np.isin(panel, taken[project])]
            chosen = free[np.argsort(load[free] + random.random(len(free)))[: missing[project]]]
            load[chosen] += 1
            planned += [(everyone[index], project) for index in chosen]
    return planned
