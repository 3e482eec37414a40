"""Who would win each prize by a ranking run, given the organizer's decisions so far."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from evenhand.results.models import Decision
from evenhand.results.selectors import given_elsewhere
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Prize
from judging.engine.allocation import Contest, propose_awards
from judging.models import RankingRun, Round
from judging.selectors.runs import documents, ordering
from judging.workload import Workload

# A tie-break is short: a judge gets through this many projects in about half an hour.
MOST_FINALISTS = 6


@dataclass(frozen=True)
class Candidate:
    id: str
    title: str
    chance: float | None = None  # Of beating the last winner, in a tie.


@dataclass(frozen=True)
class Proposal:
    prize: Prize
    winners: list[Candidate]
    passed_over: list[Candidate]
    tied: list[Candidate]  # Empty once the line is clear or the organizer has decided.
    decision: Decision | None
    earlier: Decision | None  # The organizer's last word on an earlier run, or on other terms.
    tie_break: Round | None = None  # The one that was held for this tie.

    @property
    def contested_places(self) -> int:
        tied = {candidate.id for candidate in self.tied}
        return sum(winner.id in tied for winner in self.winners)

    @property
    def finalists(self) -> list[str]:
        """Whom a tie-break would be among: the best placed of the tied."""
        return [c.id for c in self.tied[: max(MOST_FINALISTS, 2 * self.contested_places)]]


def proposals(access: Access, run: RankingRun) -> list[Proposal]:
    access.require(Permission.MANAGE)
    return until_next_write(access.event, f"awards-{run.pk}", lambda: _proposals(access, run))


def _proposals(access: Access, run: RankingRun) -> list[Proposal]:
    prizes = {prize.external_id: prize for prize in run.round.decided_prizes()}
    if not prizes:
        return []
    stored, workload = documents(run), Workload(run.round)
    stored_decisions = Decision.objects.filter(run__round=run.round, prize__in=prizes.values())
    past = list(stored_decisions.select_related("prize").order_by("pk"))
    earlier = {d.prize.external_id: d for d in past}
    decisions = {
        d.prize.external_id: d for d in past if d.run_id == run.pk and d.terms == d.prize.terms
    }
    # What other rounds have already given counts towards each team's limit.
    given = {f"award {a.pk}": [a.project.external_id] for a in given_elsewhere(access, run.round)}
    fixed: dict[Any, Any] = {key: decision.winners for key, decision in decisions.items()} | given
    propose = partial(
        propose_awards,
        ordering(run),
        teams=dict(access.event.projects.values_list("external_id", "team")),
        limit=access.event.max_prizes_per_team,
        fixed=fixed,
        ineligible=set(stored.titles) - set(workload.project_keys),
    )
    entrants = {key: workload.entrants(prize) for key, prize in prizes.items()}
    contests = {key: Contest(key, p.places, entrants[key]) for key, p in prizes.items()}
    contests |= {key: Contest(key, 1, ()) for key in given}
    # Overall prizes are first, second and third place, so no project takes two of them.
    overall = [key for key, prize in prizes.items() if prize.kind == Prize.Kind.OVERALL]
    placed = {project for key in overall for project in fixed.get(key, ())}
    for key in overall:
        contests[key] = replace(contests[key], entrants=entrants[key] - placed)
        placed |= set(next(p.winners for p in propose(list(contests.values())) if p.key == key))
    found = propose(list(contests.values()))

    def named(project: object, chance: float | None = None) -> Candidate:
        return Candidate(str(project), stored.titles[str(project)], chance)

    proposed = [
        Proposal(
            prize=prizes[key],
            winners=[named(project) for project in proposal.winners],
            passed_over=[named(project) for project, _why in proposal.passed_over],
            tied=[named(project, chance) for project, chance in proposal.tied],
            decision=decisions.get(key),
            earlier=earlier.get(key),
        )
        for proposal in found
        if (key := str(proposal.key)) in prizes
    ]
    held = run.round.event.rounds.filter(
        mode=Round.Mode.PAIRWISE, tie_break_for__in=prizes.values()
    ).prefetch_related("shortlist")
    return [replace(proposal, tie_break=_held_for(proposal, held)) for proposal in proposed]


def _held_for(proposal: Proposal, tie_breaks: Iterable[Round]) -> Round | None:
    """A tie-break outlives a new ranking for as long as the same projects tie for as much."""
    tie = proposal.prize.pk, proposal.contested_places, set(proposal.finalists)
    for round in tie_breaks:
        finalists = {project.external_id for project in round.shortlist.all()}
        if (round.tie_break_for_id, round.places, finalists) == tie:
            return round
    return None
