"""A greedy choice of the reviews that are worth most to the prizes."""

import heapq
from collections.abc import Sequence

import numpy as np

from ..ranking import Ranking
from .contests import Contest
from .review_value import review_value
from .rules import Pair, Rules, require_at_least
from .state import JudgingState


def next_reviews(
    ranking: Ranking,
    *,
    top: int = 3,
    count: int = 10,
    contests: Sequence[Contest] | None = None,
    rules: Rules | None = None,
    seed: int = 0,
) -> list[Pair]:
    """Return up to `count` new (judge, project) pairs, the most useful first.

    Entrants with too few reviews to be ranked come first. Without `contests` there is one prize
    of `top` places, and without `rules` any judge in the ranking may review any project.
    """
    require_at_least(1, top=top)
    require_at_least(0, count=count)
    state = JudgingState(
        ranking, [Contest("top", top)] if contests is None else contests, rules, seed
    )
    roster = state.roster
    stakes, evidence = state.beliefs.stakes(state.races), state.beliefs.evidence
    if not ranking.table.varies:
        # Only sampling error tells the projects apart, so the least reviewed go first, by lot.
        stakes = (stakes > 0) * state.rng.uniform(1, 1.01, len(stakes))
        evidence = roster.coverage - state.under_way + 1.0
    allowed, given = roster.allowed, np.zeros(len(roster.judges), dtype=np.intp)
    planned = np.zeros(len(stakes), dtype=np.intp)
    queue: list[tuple[int, float, int]] = []

    def offer(project: int) -> None:
        owed = max(state.owed[project] - planned[project], 0)
        earlier = state.under_way[project] + planned[project]
        if owed or stakes[project]:
            gain = review_value(stakes[project], evidence[project], earlier)
            heapq.heappush(queue, (-owed, -gain, project))

    for project in range(len(stakes)):
        offer(project)
    projects: list[int] = []
    judges: list[int] = []
    while queue and len(projects) < count:
        *_, project = heapq.heappop(queue)
        free = np.flatnonzero(allowed[project] & (given < roster.spare))
        if len(free):
            judge = free[np.argmin((roster.loads + given)[free] + state.rng.random(len(free)))]
            allowed[project, judge] = False
            given[judge] += 1
            planned[project] += 1
            projects.append(project)
            judges.append(judge)
            offer(project)
    return roster.pairs(projects, judges)
