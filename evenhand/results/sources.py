"""Reads what the outcome is worked out from: entries, rankings, the vote and people's decisions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from evenhand.results.models import Decision
from events.models import Event, Prize
from judging.models import Budget, RankingRun, Round
from judging.orders import plausible_orders
from judging.selectors import runs
from submissions.models import Project, Status
from voting.counting import VoteCount


class Entrant(NamedTuple):
    """A project, as far as prizes depend on it."""

    pk: int
    id: str
    title: str
    team: int  # Teams whose entries were merged share it, and have one limit.
    track: int
    original: int  # Merged copies share it, and are one entry.
    is_standing: bool


class RunOrder:
    """A run's order. It needs the draws only for projects whose intervals overlap."""

    def __init__(self, run: RankingRun) -> None:
        self.run = run
        rows: Any = runs.documents(run).report["projects"]
        self.rows = {row["id"]: row for row in rows if row["rank"]}

    def reaching(self, score: float) -> list[str]:
        """Return the projects whose score is at least this, to the two places that pages show."""
        return [id for id, row in self.rows.items() if round(row["score"], 2) >= score]

    def chance_to_beat(self, project: Any, rival: Any) -> float:
        # Each leaves its 90% interval on that side once in twenty, so this is no close call.
        if self.rows[project]["score_high"] < self.rows[rival]["score_low"]:
            return 0.0
        return plausible_orders(self.run).chance_to_beat(project, rival)


@dataclass(frozen=True)
class Sources:
    event: Event
    # By the round's key: those whose prizes can be given now. None for one that has no ranking.
    orders: Mapping[int, RunOrder | None]
    votes: VoteCount | None = None  # None until the vote's prizes can be given.
    share_narrow: bool = False

    @cached_property
    def prizes(self) -> list[Prize]:
        return list(self.event.prizes.select_related("track"))

    @cached_property
    def decisions(self) -> dict[int, Decision]:
        """The standing decision for each prize, by its key."""
        stored = Decision.objects.filter(prize__event=self.event).order_by("pk")
        return {decision.prize_id: decision for decision in stored}

    @cached_property
    def budgets(self) -> dict[int, Budget]:
        """By their prize's key."""
        stored = Budget.objects.filter(prize__event=self.event).select_related("question")
        return {budget.prize_id: budget for budget in stored}

    @cached_property
    def projects(self) -> dict[str, Entrant]:
        rows = self.event.projects.order_by("pk").values_list(
            "pk", "external_id", "version__title", "team", "track", "duplicate_of", "status"
        )
        one = _joined(
            self.event.projects.exclude(duplicate_of=None).values_list("team", "duplicate_of__team")
        )
        return {
            id: Entrant(
                pk, id, title, one.get(team, team), track, first or pk, status == Status.SUBMITTED
            )
            for pk, id, title, team, track, first, status in rows
        }

    def leaves_to_people(self, prize: Prize) -> bool:
        return prize.decided_by == Prize.Decider.PANEL or prize.pk in self.budgets

    def round_of(self, prize: Prize) -> Round:
        """Return the round with whose results the prize is published."""
        claimed = (round for round in self._rounds if prize in round.prizes.all())
        return next(claimed, None) or next(round for round in self._rounds if round.is_first)

    def entrants(self, prize: Prize) -> list[Entrant]:
        """Return the projects that compete for the prize, or did until they were ruled out."""
        if prize.kind not in (Prize.Kind.TRACK, Prize.Kind.OPT_IN):
            return list(self.projects.values())
        originals = self._originals[prize.kind, prize.track_id or prize.pk]
        return [project for project in self.projects.values() if project.original in originals]

    def in_round(self, round: Round) -> set[str]:
        if round.pk not in self._in_round:
            self._in_round[round.pk] = set(round.projects().values_list("external_id", flat=True))
        return self._in_round[round.pk]

    @cached_property
    def _in_round(self) -> dict[int, set[str]]:
        return {}

    @cached_property
    def _rounds(self) -> list[Round]:
        return list(self.event.rounds.prefetch_related("prizes"))

    @cached_property
    def _originals(self) -> dict[tuple[str, int], set[int]]:
        """The entries in each track, and those that opted in to each prize, through any copy."""
        originals: dict[tuple[str, int], set[int]] = defaultdict(set)
        by_key = {project.pk: project.original for project in self.projects.values()}
        for project in self.projects.values():
            originals[Prize.Kind.TRACK, project.track].add(project.original)
        opted = Project.prizes.through.objects.filter(project__event=self.event)
        for key, prize in opted.values_list("project", "prize"):
            originals[Prize.Kind.OPT_IN, prize].add(by_key[key])
        return originals


def _joined(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Map each key to the least of those to which the pairs link it."""
    groups: dict[int, set[int]] = {}
    for pair in pairs:
        group = {*pair}.union(*(groups.get(key, ()) for key in pair))
        groups |= dict.fromkeys(group, group)
    return {key: min(group) for key, group in groups.items()}
