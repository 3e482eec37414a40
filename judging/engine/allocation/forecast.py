"""What more reviews would buy, by preposterior simulation.

Each posterior draw in turn plays the truth. Focus rounds are rehearsed against it, and the leaders
that they end with are checked against that draw's own winners.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Grouping, Ints, Mask
from .rehearsal import Quota, Rehearsal, best
from .review_value import Beliefs, Race
from .situation import Situation

_RIVALS = 100  # Rehearsed per prize, beyond what its places and the reviews call for
_CELLS = 60_000  # Draws times projects, which sets the cost
_LEAST_DRAWS = 200
_MOST_BATCHES = 6


def gains(now: Situation, winners: Sequence[Mask], extra: Sequence[int]) -> dict[int, Floats]:
    """For each number of extra reviews, the rise to expect in each prize's confidence.

    `winners` holds, for each prize, which entrants take its places in each draw. The leaders before
    and after are checked on the same draws, so most of the sampling error cancels.
    """
    most = min(max(extra, default=0), int(now.roster.spare.sum()))
    kept = _shortlist(now, most)
    affordable = max(_CELLS // max(len(kept), 1), _LEAST_DRAWS)
    draws = now.rng.permutation(now.truths.shape[1])[:affordable]
    inside = [np.isin(race.entrants, kept) for race in now.races]
    races = [
        Race(np.searchsorted(kept, race.entrants[keep]), race.places)
        for race, keep in zip(now.races, inside, strict=True)
    ]
    won = [mask[draws][:, keep] for mask, keep in zip(winners, inside, strict=True)]
    rehearsal = _rehearsal(now, kept, draws, most)

    def confidence(ranked: Mask) -> Floats:
        mean = np.where(ranked, rehearsal.beliefs.mean, -np.inf)
        found = [
            (best(mean[:, entrants], places) & ranked[entrants] & truly).sum() / max(truly.sum(), 1)
            for (entrants, places), truly in zip(races, won, strict=True)
        ]
        return np.array(found)

    before = confidence(now.ranked[kept])
    rehearsal.observe(now.under_way[kept])
    turns = _turns(now)
    batch = max(len(now.truths) // 10, most // _MOST_BATCHES, 1)
    forecasts, spent, gain = {}, 0, np.zeros(len(races))
    for more in sorted(set(extra)):
        budget = min(more, most)
        rehearsal.spend(np.bincount(turns[spent:budget], minlength=len(now.owed))[kept])
        rehearsal.focus(races, budget - max(spent, len(turns)), batch)
        spent = budget
        paid = np.bincount(turns[:budget], minlength=len(now.owed))
        # Evidence never hurts on average, so a fall is sampling error.
        gain = np.maximum(gain, confidence((paid >= now.owed)[kept]) - before)
        forecasts[more] = gain
    return forecasts


def _shortlist(now: Situation, reviews: int) -> Ints:
    """The entrants with the best hopes of each prize."""
    hopes = now.beliefs.mean + 2 * np.sqrt(now.beliefs.variance)
    kept = np.zeros(len(hopes), dtype=bool)
    for entrants, places in now.races:
        size = 2 * places + reviews + _RIVALS
        for merit in (hopes, np.where(now.ranked, now.beliefs.mean, -np.inf)):
            kept[entrants[np.argsort(-merit[entrants], kind="stable")[:size]]] = True
    return np.flatnonzero(kept)


def _rehearsal(now: Situation, kept: Ints, draws: Ints, reviews: int) -> Rehearsal:
    roster, start = now.roster, now.beliefs
    noise = now.noise_of_contenders()
    truth = now.truths[np.ix_(kept, draws)].T
    beliefs = Beliefs(np.tile(start.mean[kept], (len(draws), 1)), start.variance[kept], noise)
    tracks = Grouping(roster.track_of[kept], len(roster.panels)).members
    quotas = [
        Quota(projects, spare)
        for projects, spare in zip(tracks, (roster.panels @ roster.spare).tolist(), strict=True)
        if spare < reviews
    ]
    return Rehearsal(beliefs, truth, noise**0.5, now.room[kept], now.rng, quotas)


def _turns(now: Situation) -> Ints:
    """The project of each review that is owed and possible, neediest first, as focus gives them."""
    possible = np.minimum(now.owed, now.room)
    turns = [
        np.flatnonzero((now.owed >= need) & (now.owed - possible < need))
        for need in range(now.owed.max(initial=0), 0, -1)
    ]
    return np.concatenate([np.empty(0, dtype=np.intp), *turns])
