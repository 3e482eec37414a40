"""`outlook`: how sure each prize is, and by preposterior simulation, what more reviews would buy.

Each posterior draw in turn plays the truth, and focus rounds are rehearsed against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..ranking import Ranking
from .contests import Contest
from .rehearsal import Rehearsal, best
from .rules import Key, Rules, require_at_least
from .situation import Situation
from .worth import Beliefs

SETTLED_CHANCE = 0.9  # What every leader needs, of truly belonging, for a prize to be settled

_CONTENDERS = 8


@dataclass(frozen=True)
class Outlook:
    key: Key
    leaders: list[Key]  # The current top places, best first
    contenders: list[tuple[Key, float]]  # The likeliest to be truly within the places
    confidence: float  # The expected share of the places whose leader truly belongs
    settled: bool  # Every entrant is ranked, and every leader has `SETTLED_CHANCE`
    with_more: dict[int, float]  # Extra reviews, over all prizes, to the confidence expected then


def outlook(
    ranking: Ranking,
    contests: Sequence[Contest],
    *,
    rules: Rules | None = None,
    extra: Sequence[int] = (10, 25, 50),
    seed: int = 0,
) -> list[Outlook]:
    """One outlook per prize. The `extra` reviews come on top of those under way."""
    require_at_least(0, extra=min(extra, default=0))
    now = Situation(ranking, contests, rules, seed)
    ids = list(now.roster.projects)
    winners = [best(now.truths[race.entrants].T, race.places) for race in now.races]
    forecasts = _forecast(now, winners, sorted(set(extra)))
    outlooks = []
    for number, (contest, race) in enumerate(zip(contests, now.races, strict=True)):
        entrants = [ids[code] for code in race.entrants]
        chances = dict(zip(entrants, winners[number].mean(axis=0).tolist(), strict=True))
        ranked = [project for project in ranking.ranked if project in chances]
        leaders, places = ranked[: race.places], min(race.places, len(entrants))
        likeliest = sorted(dict.fromkeys(ranked + entrants), key=lambda p: -chances[p])
        outlooks.append(
            Outlook(
                key=contest.key,
                leaders=leaders,
                contenders=[(p, chances[p]) for p in likeliest[:_CONTENDERS] if chances[p]],
                confidence=sum(chances[p] for p in leaders) / places if places else 1.0,
                settled=len(ranked) == len(entrants)
                and all(chances[p] >= SETTLED_CHANCE for p in leaders),
                with_more={more: float(shares[number]) for more, shares in forecasts.items()},
            )
        )
    return outlooks


def _forecast(now: Situation, winners: list[Mask], extra: list[int]) -> dict[int, Floats]:
    draws = now.rng.permutation(now.truths.shape[1])[
        : max(50, 200_000 // max(len(now.truths), 200))
    ]
    truth = now.truths[:, draws].T
    start = now.beliefs
    beliefs = Beliefs(np.broadcast_to(start.mean, truth.shape), start.variance, start.noise)
    room = (now.roster.allowed & (now.roster.spare > 0)).sum(axis=1)
    rehearsal = Rehearsal(beliefs, truth, start.noise**0.5, room, now.rng)
    rehearsal.review(np.broadcast_to(now.under_way, truth.shape))
    forecasts, spent = {}, 0
    for more in extra:
        rehearsal.focus(now.races, more - spent)
        spent = more
        forecasts[more] = np.array(
            [
                won[draws][best(rehearsal.beliefs.mean[:, entrants], places)].mean()
                if len(entrants)
                else 1.0
                for won, (entrants, places) in zip(winners, now.races, strict=True)
            ]
        )
    return forecasts
