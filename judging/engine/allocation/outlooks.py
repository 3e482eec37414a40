"""How sure each prize is, by counting its winners in every posterior draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..ordering import Ordering
from ..ranking import Ranking
from .contests import Contest
from .forecast import gains
from .rules import Key, Rules, require_at_least
from .simulation import winners_by_draw
from .state import JudgingState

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

    @classmethod
    def of(cls, contest: Contest, ranking: Ordering, chances: dict[Key, float]) -> "Outlook":
        """Build an outlook with no forecast from each entrant's chance of a place."""
        ranked = [project for project in ranking.ranked if project in chances]
        leaders, places = ranked[: contest.places], min(contest.places, len(chances))
        likeliest = sorted(dict.fromkeys([*ranked, *chances]), key=lambda p: -chances[p])
        sure = all(chances[p] >= SETTLED_CHANCE for p in leaders)
        return cls(
            key=contest.key,
            leaders=leaders,
            contenders=[
                (p, chances[p]) for p in likeliest[: max(_CONTENDERS, places)] if chances[p]
            ],
            confidence=sum(chances[p] for p in leaders) / places if places else 1.0,
            settled=sure and len(ranked) == len(chances),
            with_more={},
        )


def outlook(
    ranking: Ranking,
    contests: Sequence[Contest],
    *,
    rules: Rules | None = None,
    extra: Sequence[int] = (10, 25, 50),
    seed: int = 0,
) -> list[Outlook]:
    """Return one outlook per prize. The `extra` reviews come on top of those under way."""
    require_at_least(0, extra=min(extra, default=0))
    state = JudgingState(ranking, contests, rules, seed)
    ids = list(state.roster.projects)
    winners = [winners_by_draw(state.truths, *race) for race in state.races]
    forecasts = gains(state, winners, extra) if extra else {}
    outlooks = []
    for number, (contest, race) in enumerate(zip(contests, state.races, strict=True)):
        entrants = [ids[code] for code in race.entrants]
        chances = dict(zip(entrants, winners[number].mean(axis=0).tolist(), strict=True))
        found = Outlook.of(contest, ranking, chances)
        later = {n: min(found.confidence + float(g[number]), 1.0) for n, g in forecasts.items()}
        outlooks.append(replace(found, with_more=later))
    return outlooks
