"""Projects submitted more than once, and the three policies for ranking each only once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeVar

from .panel import Panel, Review, Rubric
from .report import Duplicate, SelfDisagreement

DUPLICATE_POLICIES = ("merge", "drop-earlier", "unrank-later")
Copy = TypeVar("Copy")


@dataclass(frozen=True)
class Resolved:
    """A panel after its duplicates policy."""

    reviews: list[Review]  # Those that count, under the id they count for
    entries: list[str]  # The projects to list
    unranked: list[str]  # Listed, but never ranked
    duplicates: list[Duplicate]


def resolve(panel: Panel, rubric: Rubric, policy: str) -> Resolved:
    require_policy(policy)
    by_project: dict[str, list[Review]] = {project: [] for project in panel.projects}
    for review in filter(rubric.can_score, panel.reviews):
        by_project.setdefault(review.project, []).append(review)

    duplicates, unranked = [], []
    for copies in families(panel.duplicates):
        given = [review for copy in copies for review in by_project.get(copy, [])]
        kept, heard = apply_policy(copies, policy)
        if policy == "unrank-later":
            counted, moved = given, 0
            unranked += copies[1:]
        else:
            counted = _latest([review for review in given if review.project in heard])
            moved = sum(review.project != kept for review in counted)
            for copy in copies:
                by_project.pop(copy, None)
            by_project[kept] = [replace(review, project=kept) for review in counted]
        disagreements = _disagreements(given, rubric)
        gaps = [abs(disagreement["difference"]) for disagreement in disagreements]
        duplicates.append(
            Duplicate(
                copies=copies,
                kept=kept,
                reviews_moved=moved,
                reviews_dropped=len(given) - len(counted),
                disagreements=disagreements,
                mean_disagreement=fmean(gaps) if gaps else None,
            )
        )
    reviews = [review for reviews in by_project.values() for review in reviews]
    return Resolved(reviews, list(by_project), unranked, duplicates)


def apply_policy(copies: Sequence[Copy], policy: str) -> tuple[Copy, Sequence[Copy]]:
    """Return the copy that is ranked, and those whose reviews count for it. Earliest first."""
    kept = copies[-1] if policy == "drop-earlier" else copies[0]
    return kept, copies if policy == "merge" else [kept]


def require_policy(policy: str) -> None:
    if policy not in DUPLICATE_POLICIES:
        raise ValueError(
            f"unknown duplicates policy {policy!r}: choose from {', '.join(DUPLICATE_POLICIES)}"
        )


def families(duplicates: Mapping[str, str]) -> list[list[str]]:
    """Return the copies of each repeated project, in order of submission."""
    later_copies = defaultdict(list)
    for later, earliest in duplicates.items():
        if earliest in duplicates:
            raise ValueError(
                f"duplicate {later!r} must point at the earliest copy, "
                f"but {earliest!r} is itself a later one"
            )
        later_copies[earliest].append(later)
    return [[earliest, *later] for earliest, later in sorted(later_copies.items())]


def _latest(given: list[Review]) -> list[Review]:
    """Return each judge's review of the latest copy that they saw."""
    latest = {review.judge: review.project for review in given}
    return [review for review in given if review.project == latest[review.judge]]


def _disagreements(given: list[Review], rubric: Rubric) -> list[SelfDisagreement]:
    seen: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for review, score in zip(given, rubric.scores(rubric.marks(given)).tolist(), strict=True):
        seen[review.judge][review.project].append(score)
    disagreements = []
    for judge, by_copy in sorted(seen.items()):
        if len(by_copy) > 1:
            earlier, *_, later = map(fmean, by_copy.values())
            disagreements.append(
                SelfDisagreement(
                    judge=judge, earlier=earlier, later=later, difference=later - earlier
                )
            )
    return disagreements
