"""Who would win each prize by a ranking run, given the organizer's decisions so far."""

from dataclasses import dataclass

from evenhand.portal.models import Decision
from evenhand.portal.selectors import current_awards
from events.access import Access, May
from events.memo import until_next_write
from events.models import Prize
from judging.engine.allocation import Contest, propose_awards
from judging.inputs import ranking_of
from judging.models import RankingRun
from judging.selectors.runs import outcome
from judging.workload import Workload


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

    @property
    def contested_places(self) -> int:
        tied = {candidate.id for candidate in self.tied}
        return sum(winner.id in tied for winner in self.winners)


def proposals(access: Access, run: RankingRun) -> list[Proposal]:
    access.require(May.MANAGE)
    return until_next_write(access.event, f"awards-{run.pk}", lambda: _proposals(access, run))


def _proposals(access: Access, run: RankingRun) -> list[Proposal]:
    prizes = {prize.external_id: prize for prize in run.round.decided_prizes()}
    if not prizes:
        return []
    stored, workload = outcome(run), Workload(run.round)
    decisions = {d.prize.external_id: d for d in run.decisions.select_related("prize")}
    decided = {key: decision.winners for key, decision in decisions.items() if key in prizes}
    # What other rounds have already given counts towards each team's limit.
    given = {
        f"award {award.pk}": [award.project.external_id]
        for award in current_awards(access).exclude(publication__round=run.round)
    }
    found = propose_awards(
        ranking_of(stored.inputs),
        [*workload.contests(), *(Contest(key, 1, ()) for key in given)],
        teams=dict(access.event.projects.values_list("external_id", "team")),
        limit=access.event.max_prizes_per_team,
        fixed={**decided, **given},
        ineligible=set(stored.titles) - set(workload.project_keys),
    )

    def named(project: object, chance: float | None = None) -> Candidate:
        return Candidate(str(project), stored.titles[str(project)], chance)

    return [
        Proposal(
            prize=prizes[key],
            winners=[named(project) for project in proposal.winners],
            passed_over=[named(project) for project, _why in proposal.passed_over],
            tied=[named(project, chance) for project, chance in proposal.tied],
            decision=decisions.get(key),
        )
        for proposal in found
        if (key := str(proposal.key)) in prizes
    ]
