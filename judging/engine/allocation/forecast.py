"""What more reviews would buy, by preposterior simulation.

Each posterior draw in turn plays the truth. Focus rounds are simulated against it, and the leaders
that they end with are checked against that draw's own winners.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Grouping, Ints, Mask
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
    most = min(max(extra, default=0), int(state.roster.spare.sum()))
    kept = _shortlist(state, most)
    affordable = max(_CELLS // max(len(kept), 1), _LEAST_DRAWS)
    draws = state.rng.permutation(state.truths.shape[1])[:affordable]
    inside = [np.isin(race.entrants, kept) for race in state.races]
    races = [
        IndexedContest(np.searchsorted(kept, race.entrants[keep]), race.places)
        for race, keep in zip(state.races, inside, strict=True)
    ]
    won = [mask[draws][:, keep] for mask, keep in zip(winners, inside, strict=True)]
    simulation = _simulation(state, kept, draws, most)

    def confidence(ranked: Mask) -> Floats:
        mean = np.where(ranked, simulation.beliefs.mean, -np.inf)
        found = [
            (best(mean[:, entrants], places) & ranked[entrants] & truly).sum() / max(truly.sum(), 1)
            for (entrants, places), truly in zip(races, won, strict=True)
        ]
        return np.array(found)

    before = confidence(state.ranked[kept])
    simulation.observe(state.under_way[kept])
    turns = _turns(state)
    batch = max(len(state.truths) // 10, most // _MOST_BATCHES, 1)
    forecasts, spent, gain = {}, 0, np.zeros(len(races))
    for more in sorted(set(extra)):
        budget = min(more, most)
        simulation.spend(np.bincount(turns[spent:budget], minlength=len(state.owed))[kept])
        simulation.focus(races, budget - max(spent, len(turns)), batch)
        spent = budget
        paid = np.bincount(turns[:budget], minlength=len(state.owed))
        # Evidence never hurts on average, so a fall is sampling error.
        gain = np.maximum(gain, confidence((paid >= state.owed)[kept]) - before)
        forecasts[more] = gain
    return forecasts


def _shortlist(state: JudgingState, reviews: int) -> Ints:
    """Return the entrants with the best chances of each prize."""
    upper_bounds = state.beliefs.mean + 2 * np.sqrt(state.beliefs.variance)
    kept = np.zeros(len(upper_bounds), dtype=bool)
    for entrants, places in state.races:
        size = 2 * places + reviews + _RIVALS
        for merit in (upper_bounds, np.where(state.ranked, state.beliefs.mean, -np.inf)):
            kept[entrants[np.argsort(-merit[entrants], kind="stable")[:size]]] = True
    return np.flatnonzero(kept)


def _simulation(state: JudgingState, kept: Ints, draws: Ints, reviews: int) -> FocusSimulation:
    roster, start = state.roster, state.beliefs
    noise = state.noise_of_contenders()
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
