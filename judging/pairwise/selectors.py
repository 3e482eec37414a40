"""A pairwise round as its organizers see it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from evenhand.core.tabular.writer import CsvResponse, csv_response
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Person
from judging.models import ExcludedSpan, Round
from judging.modes import require_pairwise
from judging.pairwise.bursts import Burst, bursts
from judging.pairwise.counting import ComparisonStatus, with_status
from judging.workload import Workload


@dataclass(frozen=True)
class JudgeActivity:
    judge: Person
    comparisons: int
    left_out: int  # Of those
    last_at: datetime | None


@dataclass(frozen=True)
class Exposure:
    project: str
    judges: int


@dataclass(frozen=True)
class Activity:
    projects: int
    comparisons: int  # Those that count
    left_out: int
    judges: list[JudgeActivity]  # The least active first
    under_seen: list[Exposure]  # Compared by fewer judges than the round asks for; the worst first
    bursts: list[Burst]  # Among the comparisons that count; the longest first

    @property
    def seen_enough(self) -> int:
        return self.projects - len(self.under_seen)


def activity(access: Access, round: Round) -> Activity:
    access.require(Permission.MANAGE)
    require_pairwise(round)
    return until_next_write(access.event, f"activity-{round.pk}", lambda: _activity(round))


def comparisons(access: Access, round: Round) -> QuerySet[Any]:
    access.require(Permission.MANAGE)
    return with_status(round).order_by("pk")


def excluded_spans(access: Access, round: Round) -> QuerySet[ExcludedSpan]:
    access.require(Permission.MANAGE)
    return round.excluded_spans.select_related("judge")


def comparisons_csv(access: Access, round: Round) -> CsvResponse:
    """Export a row per comparison, with its `standing` to say whether it counts."""
    columns = {
        "judge": "judge__external_id",
        "winner": "winner__external_id",
        "loser": "loser__external_id",
        "judge_name": "judge__name",
        "winner_title": "winner_version__title",
        "loser_title": "loser_version__title",
        "winner_version": "winner_version__number",
        "loser_version": "loser_version__number",
    } | {name: name for name in ("made_at", "weight", "on_paper", "imported", "standing")}
    rows = comparisons(access, round).values_list(*columns.values()).iterator()
    return csv_response(f"{access.event.slug}-comparisons.csv", list(columns), rows)


def _activity(round: Round) -> Activity:
    workload = Workload(round)
    made, counted = Counter[int](), Counter[int]()
    latest: dict[int, datetime] = {}
    tapped, seen_by = defaultdict(list), defaultdict(set)
    for judge, winner, loser, at, on_paper, imported, standing in with_status(round).values_list(
        "judge", "winner", "loser", "made_at", "on_paper", "imported", "standing"
    ):
        made[judge] += 1
        if at:
            latest[judge] = max(at, latest.get(judge, at))
        if standing == ComparisonStatus.COUNTS:
            counted[judge] += 1
            for project in (winner, loser):
                seen_by[workload.counts_for.get(project)].add(judge)
            if at and not on_paper and not imported:
                tapped[judge].append(at)
    # Whoever has left the panel since is listed too, because their comparisons still count.
    people = round.event.people.in_bulk({*made, *round.panel().values_list("pk", flat=True)})
    judges = [
        JudgeActivity(judge, made[pk], made[pk] - counted[pk], latest.get(pk))
        for pk, judge in sorted(people.items())
    ]
    exposures = [Exposure(project, len(seen_by[project])) for project in workload.tracks]
    found = [burst for pk, times in sorted(tapped.items()) for burst in bursts(people[pk], times)]
    return Activity(
        projects=len(exposures),
        comparisons=counted.total(),
        left_out=made.total() - counted.total(),
        judges=sorted(judges, key=lambda row: row.comparisons),
        under_seen=sorted(
            (row for row in exposures if row.judges < round.baseline),
            key=lambda row: row.judges,
        ),
        bursts=sorted(found, key=lambda burst: -burst.comparisons),
    )
