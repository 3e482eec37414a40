"""What more reviews would buy, by preposterior simulation.

Each posterior draw in turn plays the truth. Focus rounds are simulated against it, and the leaders
that they end with are checked against that draw's own winners.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Grouping, Ints, Mask, blocks
from .review_value import Beliefs, IndexedContest
from .simulation import FocusSimulation, Quota, best
from .state import JudgingState

_RIVALS = 100  # simulated per prize, beyond what its places and the reviews call for
_CELLS = 60_000  # Draws times projects, which sets the cost
_LEAST_DRAWS = 200
_MOST_BATCHES = 6


def gains(state: JudgingState, winners: Sequence[Mask], extra: Sequence[int]) -> dict[int, Floats]:
    """Return the expected rise in each prize's confidence, for each number of extra reviews.

    `winners` holds, for each prize, which entrants take its places in each draw. The leaders before
    and after are checked on the same draws, so most of the sampling error cancels.
    """
    extra, possible = sorted(set(extra)), int(state.roster.spare.sum())
    budgets = [min(more, possible) for more in extra]
    kept = _shortlist(state, budgets[-1])
    affordable = max(_CELLS // max(len(kept), 1), _LEAST_DRAWS)
    draws = state.rng.permutation(state.truths.shape[1])[:affordable]
    inside = [np.isin(race.entrants, kept) for race in state.races]
    races = [
        IndexedContest(np.searchsorted(kept, race.entrants[keep]), race.places)
        for race, keep in zip(state.races, inside, strict=True)
    ]
    won = [mask[draws][:, keep] for mask, keep in zip(winners, inside, strict=True)]
    right, noise = np.zeros((1 + len(budgets), len(races))), state.noise_of_contenders()
    for block in blocks(len(draws), len(kept)):
        simulation = _simulation(state, kept, draws[block], budgets[-1], noise)
        for stage, ranked in enumerate(_play(simulation, state, kept, races, budgets)):
            mean = np.where(ranked, simulation.beliefs.mean, -np.inf)
            right[stage] += [
                (best(mean[:, entrants], places) & ranked[entrants] & truly[block]).sum()
                for (entrants, places), truly in zip(races, won, strict=True)
            ]
    confidence = right / [max(truly.sum(), 1) for truly in won]
    # Evidence never hurts on average, so a fall is sampling error.
    rises = np.maximum.accumulate(confidence - confidence[0])
    return dict(zip(extra, rises[1:], strict=True))


def _play(
    simulation: FocusSimulation,
    state: JudgingState,
    kept: Ints,
    races: list[IndexedContest],
    budgets: list[int],
) -> Iterator[Mask]:
    """Advance the simulation. Yield which projects are ranked, at first and after each budget."""
    yield state.ranked[kept]
    simulation.observe(state.under_way[kept])
    turns = _turns(state)
    batch = max(len(state.truths) // 10, budgets[-1] // _MOST_BATCHES, 1)
    for spent, budget in pairwise([0, *budgets]):
        simulation.spend(np.bincount(turns[spent:budget], minlength=len(state.owed))[kept])
        simulation.focus(races, budget - max(spent, len(turns)), batch)
        paid = np.bincount(turns[:budget], minlength=len(state.owed))
        yield (paid >= state.owed)[kept]


def _shortlist(state: JudgingState, reviews: int) -> Ints:
    """Return the entrants with the best chances of each prize."""
    upper_bounds = state.beliefs.mean + 2 * np.sqrt(state.beliefs.variance)
    kept = np.zeros(len(upper_bounds), dtype=bool)
    for entrants, places in state.races:
        size = 2 * places + reviews + _RIVALS
        for merit in (upper_bounds, np.where(state.ranked, state.beliefs.mean, -np.inf)):
            kept[entrants[np.argsort(-merit[entrants], kind="stable")[:size]]] = True
    return np.flatnonzero(kept)


def _simulation(
    state: JudgingState, kept: Ints, draws: Ints, reviews: int, noise: float
) -> FocusSimulation:
    roster, start = state.roster, state.beliefs
    truth = state.truths[np.ix_(kept, draws)].T
    beliefs = Beliefs(np.tile(start.mean[kept], (len(draws), 1)), start.variance[kept], noise)
    tracks = Grouping(roster.track_of[kept], len(roster.panels)).members
    quotas = [
        Quota(projects, spare)
        for projects, spare in zip(tracks, (roster.panels @ roster.spare).tolist(), strict=True)
        if spare < reviews
    ]
    return FocusSimulation(beliefs, truth, noise**0.5, state.room[kept], state.rng, quotas)


def _turns(state: JudgingState) -> Ints:
    """Return the project of each review that is owed and possible, in focus's own order."""
    possible = np.minimum(state.owed, state.room)
    turns = [
        np.flatnonzero((state.owed >= need) & (state.owed - possible < need))
        for need in range(state.owed.max(initial=0), 0, -1)
    ]
    return np.concatenate([np.empty(0, dtype=np.intp), *turns])
