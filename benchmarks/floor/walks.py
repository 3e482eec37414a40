"""How far judges walk, and what the ranking pays for it: python -m benchmarks.floor.walks

200 projects stand in four zones that differ in strength, and 40 judges give them 3 reviews each.
"""

import numpy as np

from judging.engine import fit
from judging.engine.arrays import Ints
from judging.floor.routing import Occupancy, choose_route

EVENTS, PROJECTS, ZONES, JUDGES, REVIEWS = 40, 200, 4, 40, 3
ZONE_OF = np.arange(PROJECTS) * ZONES // PROJECTS
WAYS = ["Evenhand", "Any free table", "Each judge keeps to one zone"]


def trails(way: str, rng: np.random.Generator) -> list[list[int]]:
    """Each judge's tables. Judges finish a table in random order, until none has work left."""
    looks, walked = np.zeros(PROJECTS, dtype=np.intp), [list[int]() for _judge in range(JUDGES)]
    routes: dict[int, list[int]] = {judge: [] for judge in range(JUDGES)}
    while routes:
        route = routes.pop(judge := int(rng.choice(list(routes))))
        looks[route[:1]] += 1
        walked[judge] += route[:1]
        present = _count([table for other in routes.values() for table in other[:1]])
        expected = _count([table for other in routes.values() for table in other[1:]])
        wanted = (looks + present < REVIEWS) & ~np.isin(np.arange(PROJECTS), walked[judge])
        if way == WAYS[2]:
            wanted &= judge % ZONES == ZONE_OF
        occupancy = Occupancy(
            None if way == WAYS[1] else ZONE_OF, REVIEWS, looks, present, expected
        )
        if route := choose_route(occupancy, wanted=wanted, trail=walked[judge], length=5, rng=rng):
            routes[judge] = route
    return walked


def measure(way: str, seed: int) -> list[float]:
    rng = np.random.default_rng(seed)
    quality = rng.normal(0, 0.25, ZONES)[ZONE_OF] + rng.normal(0, 0.5, PROJECTS)
    leniency, walked = rng.normal(0, 0.4, JUDGES), trails(way, rng)
    judges = np.repeat(np.arange(JUDGES), [len(trail) for trail in walked])
    projects = np.concatenate(walked)
    scores = 3.2 + quality[projects] + leniency[judges] + rng.normal(0, 0.55, len(projects))
    rows = fit(judges.tolist(), projects.tolist(), scores.tolist()).rows(top=3)
    steps = np.diff(judges) == 0
    crossing = np.diff(ZONE_OF[projects]) != 0
    return [
        np.median(np.abs(np.diff(projects))[steps & ~crossing]),
        100 * crossing[steps].mean(),
        100 * np.mean([len(set(ZONE_OF[trail])) > 1 for trail in walked]),
        np.corrcoef([row["score"] for row in rows], quality[[row["id"] for row in rows]])[0, 1],
    ]


def _count(tables: list[int]) -> Ints:
    return np.bincount(np.array(tables, dtype=np.intp), minlength=PROJECTS)


if __name__ == "__main__":
    print("Median step in a zone, % of steps to another, % of judges in several, correlation")
    for way in WAYS:
        events = np.array([measure(way, seed) for seed in range(EVENTS)])
        errors = events.std(axis=0, ddof=1) / EVENTS**0.5
        cells = (f"{mean:.3f} ± {e:.3f}" for mean, e in zip(events.mean(0), errors, strict=True))
        print(way, *cells, sep=" | ", flush=True)
