"""A round at a glance: the dashboard's figures, and how much of the focus budget is spent."""

from dataclasses import dataclass
from typing import Any

from events.access import Access
from events.cache import until_next_write
from judging.models import Round
from judging.modes import mode_of, require_rubric
from judging.pairwise.selectors import activity
from judging.selectors import dashboard
from judging.selectors.outlook import prize_outlook
from judging.workload import Workload

SMALLEST_BATCH = 4
# Before this much of the baseline is in, the ranking is too rough to aim with.
BASELINE_NEEDED = 0.8


@dataclass(frozen=True)
class FocusBudget:
    total: int
    spent: int
    waiting: int  # Focus reviews that are not submitted yet.
    batch: int
    baseline_is_in: bool

    @classmethod
    def of(cls, workload: Workload) -> "FocusBudget":
        focus = [work.is_submitted for work in workload.work if work.is_focus]
        baseline = [work.is_submitted for work in workload.work if not work.is_focus]
        # On the floor a judge with nothing to do walks away, so each needs one.
        least = len(workload.judges) if workload.round.keeps_going else 0
        return cls(
            total=workload.round.budget,
            spent=len(focus),
            waiting=focus.count(False),
            batch=max(len(workload.tracks) // 10, least, SMALLEST_BATCH),
            baseline_is_in=bool(baseline) and sum(baseline) >= BASELINE_NEEDED * len(baseline),
        )

    @property
    def left(self) -> int:
        return max(self.total - self.spent, 0)


def figures(access: Access, round: Round) -> dict[str, Any]:
    require_rubric(round)

    def count() -> dict[str, Any]:
        workload = Workload(round)
        return {
            "progress": mode_of(round).progress(workload),
            "judges": dashboard.judges_progress(access, workload),
            "under_reviewed": dashboard.under_reviewed(workload),
            "focus": FocusBudget.of(workload),
        }

    counted = until_next_write(access.event, f"dashboard-{round.pk}", count)
    progress = counted["progress"]
    expected = dashboard.expected(round, progress)
    return {
        **counted,
        "expected": expected,
        "finishes_at": dashboard.forecast(access, round, left=expected - progress.submitted),
        "prospects": prize_outlook(
            access, round, projects=progress.projects, judged=progress.submitted
        ),
    }


def pairwise_figures(access: Access, round: Round) -> dict[str, Any]:
    found = activity(access, round)
    outlook = prize_outlook(access, round, projects=found.projects, judged=found.comparisons)
    return {"activity": found, "prospects": outlook}
