"""`propose_awards`: each prize in turn takes the best projects left to it (serial dictatorship)."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, Protocol

from ..ranks import TIE_CHANCE
from .contests import Contest, require_distinct
from .rules import Key, require_at_least

Reason = Literal["limit", "ineligible"]


class Ranked(Protocol):
    """What a proposal needs of a ranking. `Ordering` and `PlausibleOrders` have it."""

    @property
    def ranked(self) -> Sequence[Any]: ...

    @property
    def chance_to_beat(self) -> Callable[[Any, Any], float]: ...


@dataclass(frozen=True)
class Proposal:
    key: Key
    winners: list[Key]  # Best first; fewer than the places if the entrants run out
    passed_over: list[tuple[Key, Reason]]  # Those that would otherwise have had a place
    # Best first, from both sides of the line, each with its chance of beating the last winner.
    # The last winner is among them, at one half. Empty if the line is clear or already decided.
    tied: list[tuple[Key, float]]


def propose_awards(
    ranking: Ranked,
    contests: Sequence[Contest],
    *,
    teams: Mapping[Key, Key],
    limit: int | None,
    fixed: Mapping[Key, Sequence[Key]] = MappingProxyType({}),
    ineligible: Collection[Key] = (),
    won: Mapping[Any, int] = MappingProxyType({}),
) -> list[Proposal]:
    """One proposal per prize, giving no team more than `limit` prizes.

    A prize in `fixed` goes to exactly those projects, however many; only the place of one that is
    ineligible rolls down. A project missing from `teams` is a team by itself. `won` counts
    the prizes that each team has already.
    """
    require_distinct(contests)
    if limit is not None:
        require_at_least(1, limit=limit)
    keys = {contest.key for contest in contests}
    for key in fixed:
        if key not in keys:
            raise ValueError(f"a decision names the prize {key!r}, which is not among the contests")
    tally = _Tally(teams, limit, set(ineligible))
    tally.wins.update(won)
    # A decision counts from the start, or an earlier prize could take its team past the limit.
    for decided in fixed.values():
        for project in set(decided) - tally.ineligible:
            tally.wins[tally.team(project)] += 1
    return [_propose(ranking, contest, fixed.get(contest.key), tally) for contest in contests]


class _Tally:
    """The prizes that each team has so far."""

    def __init__(self, teams: Mapping[Key, Key], limit: int | None, ineligible: set[Key]) -> None:
        self.teams, self.limit, self.ineligible = teams, limit, ineligible
        self.wins: Counter[Key] = Counter()

    def team(self, project: Key) -> Key:
        return self.teams.get(project, ("alone", project))

    def obstacle(self, project: Key, instead_of: Key | None = None) -> Reason | None:
        if project in self.ineligible:
            return "ineligible"
        team = self.team(project)
        wins = self.wins[team] - (instead_of is not None and self.team(instead_of) == team)
        return "limit" if self.limit is not None and wins >= self.limit else None


def _propose(
    ranking: Ranked, contest: Contest, decision: Sequence[Key] | None, tally: _Tally
) -> Proposal:
    decided = dict.fromkeys(decision or ())
    places = contest.places if decision is None else len(decided)
    kept = [project for project in decided if project not in tally.ineligible]
    passed_over: list[tuple[Key, Reason]] = [
        (project, "ineligible") for project in decided if project in tally.ineligible
    ]
    field = [project for project in contest.among(ranking.ranked) if project not in decided]
    chosen: list[Key] = []
    for project in field:
        if len(kept) + len(chosen) == places:
            break
        if reason := tally.obstacle(project):
            passed_over.append((project, reason))
        else:
            chosen.append(project)
            tally.wins[tally.team(project)] += 1
    return Proposal(contest.key, kept + chosen, passed_over, _tied(ranking, field, chosen, tally))


def _tied(
    ranking: Ranked, field: list[Key], winners: list[Key], tally: _Tally
) -> list[tuple[Key, float]]:
    if not winners:
        return []
    last = winners[-1]

    def threatens(project: Key, winner: Key) -> bool:
        return (
            tally.obstacle(project, instead_of=winner) is None
            and ranking.chance_to_beat(project, winner) >= TIE_CHANCE
        )

    challengers = [p for p in field[field.index(last) + 1 :] if threatens(p, last)]
    unsafe = [winner for winner in winners if any(threatens(p, winner) for p in challengers)]
    return [(project, ranking.chance_to_beat(project, last)) for project in unsafe + challengers]
