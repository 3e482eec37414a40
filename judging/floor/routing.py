"""Chooses a judge's next tables. Arrays in and out, with one entry per project in walking order.

The least seen projects go first, until all have their baseline. Among those that are needed
equally, it takes the most value for the least cost. Under a rubric, all are worth the same.
"""

from dataclasses import dataclass

import numpy as np

from judging.engine.arrays import Floats, Ints, Mask

# Cost: of a table so many places away or more, and of one in another zone.
FAR, FAR_IN_ZONE, OTHER_ZONE = 30, 0.3, 0.4
# After this many tables in one zone a judge moves on. Zones that shared no judge could not be
# compared, since a generous panel and a strong zone would look alike.
STINT = 4
JITTER = 0.03  # Enough chance that judges do not follow each other from table to table.
EXPECTED = 0.02  # For each other judge who has the table among their next few.


@dataclass(frozen=True)
class Occupancy:
    zones: Ints | None  # None where there are no tables to walk between.
    baseline: int  # The looks that every project gets first.
    looks: Ints
    present: Ints  # Other judges who are there now.
    expected: Ints  # Other judges who have it among their next few.


def choose_route(
    occupancy: Occupancy,
    *,
    wanted: Mask,
    trail: list[int],
    length: int,
    rng: np.random.Generator,
    start: int | None = None,
    values: Floats | None = None,
) -> list[int]:
    """Choose up to `length` of the `wanted` tables to follow `trail`, or none if all are taken.

    Only the first has to be free. The rest are chosen again unless the network fails, and keep
    clear of other judges' routes as far as they can, since it then fails for those judges too.
    """
    level = np.where(
        wanted, np.minimum(occupancy.looks + occupancy.present, occupancy.baseline), np.inf
    )
    first = level if occupancy.zones is None else np.where(occupancy.present > 0, np.inf, level)
    later = level + occupancy.expected
    cost = 1 + JITTER * rng.random(len(wanted)) + EXPECTED * occupancy.expected
    values = np.ones(len(wanted)) if values is None else values
    route = [] if start is None else [start]
    while len(route) < length:
        later[route] = np.inf
        need = later if route else first
        if (least := need.min(initial=np.inf)) == np.inf:
            break
        pool = np.flatnonzero(need == least)
        value = values[pool] / (cost[pool] + _walk(occupancy.zones, trail + route, pool))
        route.append(int(pool[value.argmax()]))
    return route


def _walk(zones: Ints | None, trail: list[int], tables: Ints) -> Floats | float:
    if zones is None or not trail:
        return 0.0
    here, stint = trail[-1], trail[-STINT:]
    along = np.minimum(np.abs(tables - here), FAR) * (FAR_IN_ZONE / FAR)
    moving_on = len(stint) == STINT and (zones[stint] == zones[here]).all()
    stay, leave = (along + OTHER_ZONE, 0.0) if moving_on else (along, OTHER_ZONE)
    return np.where(zones[tables] == zones[here], stay, leave)
