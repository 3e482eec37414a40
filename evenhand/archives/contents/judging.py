from collections.abc import Iterator
from typing import TypedDict

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.archives.table import ArchiveTable, Rows, has_role
from evenhand.core.tabular.reader import quoted
from events.models import Event, Role
from judging.models import (
    Amendment,
    Comparison,
    ConflictOfInterest,
    Criterion,
    ExcludedSpan,
    Exclusion,
    Review,
    Revision,
    Round,
    Rubric,
)
from judging.services.reviews import MAX_COMMENT
from judging.services.rubrics import MAX_CRITERIA, rubric_problems

CONTENT_TYPES = {"marks": dict[str, float], "answers": dict[str, str]}
check_judge = has_role("judge", Role.JUDGE)


class UnsentReview(TypedDict, total=False):
    marks: dict[str, float]
    answers: dict[str, str]
    feedback: str
    comment: str


def rubrics_of(event: Event) -> Q:
    return Q(pk__in=[v.pk for round in event.rounds.all() for v in round.rubric.history()])


def check_rubric(rubric: Rubric, rows: Rows) -> Iterator[str]:
    criteria = rubric.items
    if not 1 <= len({criterion.key for criterion in criteria}) == len(criteria) <= MAX_CRITERIA:
        yield _("A rubric has between 1 and %d criteria, each with its own key.") % MAX_CRITERIA
    yield from rubric_problems(rubric)
    if rubric.previous and rubric.previous.number >= rubric.number:
        yield _("The version before it has no lower number.")


def check_review(review: Review, rows: Rows) -> Iterator[str]:
    yield from check_judge(review, rows)
    if review.project_version and review.project_version.project is not review.project:
        yield _("The version that it scored is another project's.")
    if max(map(len, [review.feedback, review.comment, *review.answers.values()])) > MAX_COMMENT:
        yield _("A comment has at most %d characters.") % MAX_COMMENT
    for key, mark in review.marks.items():
        # A criterion that has since been removed keeps its marks.
        criteria = (c for version in review.round.rubric.history() for c in version.criteria)
        if not any(c.key == key and c.low <= mark <= c.high for c in criteria):
            yield _("Its mark for %s is not on the rubric.") % quoted(key)


def check_comparison(comparison: Comparison, rows: Rows) -> Iterator[str]:
    yield from check_judge(comparison, rows)
    if (
        comparison.winner_version.project is not comparison.winner
        or comparison.loser_version.project is not comparison.loser
    ):
        yield _("A version that it compared is another project's.")


TABLES = [
    ArchiveTable(
        "rubrics",
        Rubric,
        "previous number definition points created_at",
        within=rubrics_of,
        json_types={"definition": list[Criterion]},
        check=check_rubric,
    ),
    ArchiveTable(
        "rounds",
        Round,
        """name mode scope opens_at closes_at paused all_judges spans_tracks reviews_per_project
        focus_budget focus_by_itself practice_entry places method duplicates rubric published_at
        tie_break_for closed_by_hand_at goal""",
        if_missing={"goal": lambda line: "winners" if line.get("focus_budget") else "even"},
    ),
    ArchiveTable("round_tracks", Round.tracks.through, "round track"),
    ArchiveTable("round_shortlists", Round.shortlist.through, "round project"),
    ArchiveTable("round_prizes", Round.prizes.through, "round prize"),
    ArchiveTable(
        "round_judges", Round.judges.through, "round person", check=has_role("person", Role.JUDGE)
    ),
    ArchiveTable("amendments", Amendment, "round kind before after reason created_at"),
    ArchiveTable(
        "reviews",
        Review,
        """round judge project state position project_version rubric marks answers feedback
        comment revision is_focus on_paper submitted_at""",
        private="unsent",
        left_out={"editor": "It names a page that is open on this installation."},
        json_types={**CONTENT_TYPES, "unsent": UnsentReview},
        check=check_review,
    ),
    ArchiveTable(
        "review_revisions",
        Revision,
        "review marks answers feedback comment submitted_at",
        json_types=CONTENT_TYPES,
    ),
    ArchiveTable(
        "comparisons",
        Comparison,
        "round judge winner loser winner_version loser_version made_at weight imported on_paper",
        check=check_comparison,
    ),
    ArchiveTable("conflicts", ConflictOfInterest, "judge team cleared reason", check=check_judge),
    ArchiveTable(
        "exclusions", Exclusion, "round judge project reason created_at", check=check_judge
    ),
    ArchiveTable("excluded_spans", ExcludedSpan, "round judge starts_at ends_at reason created_at"),
]
