"""The shape of a pairwise run's result. It shares its tables of projects with a rubric run's.

In those rows, `reviews` counts comparisons, `raw` is the share won, and scores are in logits.
"""

from typing import TypedDict, TypeGuard

from ..report import Counts, JudgeFlag, Pairwise, Report, StandingRow

METHOD = "bradley-terry"


class ComparisonModel(TypedDict):
    """How the ranking was made, and how much signal it had."""

    engine_version: str  # ENGINE_VERSION
    method: str  # Always METHOD
    duplicates: str  # One of DUPLICATE_POLICIES
    top: int  # The number of prize places
    seed: int  # Seeds the draws behind intervals and odds; scores do not depend on it
    counts: Counts  # Sizes; `reviews` counts the comparisons
    spread: float  # The estimated SD of the true strengths within a track
    converged: bool  # False if the search gave up
    agreement: float | None  # The share of choices that the others predict; None if they cannot


class ComparingJudge(TypedDict):
    id: str  # The judge
    comparisons: int  # How many of theirs count
    reliability: float  # From 0, a tossed coin, to 1; it starts at 0.825
    agreement: float | None  # The share of their choices that the other comparisons predict
    flags: list[JudgeFlag]  # Reasons to look: "random" or "contrary"


class Island(TypedDict):
    """Projects linked by a chain of comparisons. A connected round has exactly one."""

    projects: list[str]  # By id
    judges: list[str]  # By id


class ComparisonReport(TypedDict):
    """Everything that one run says."""

    projects: list[StandingRow]  # Best first, unranked last; a merged or dropped copy is absent
    tracks: dict[str, list[StandingRow]]  # The same scores, ranked within each track
    model: ComparisonModel  # Settings and signal
    judges: list[ComparingJudge]  # By id
    components: list[Island]  # The largest first
    pairwise: Pairwise  # The leaders head to head


AnyReport = Report | ComparisonReport


def is_of_comparisons(report: AnyReport) -> TypeGuard[ComparisonReport]:
    return report["model"]["method"] == METHOD
