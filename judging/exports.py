"""Scores and rankings as spreadsheet rows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import Case, Exists, Q, Value, When
from django.http import StreamingHttpResponse

from evenhand.core.tabular.writer import csv_response
from events.access import Access, Permission
from judging.access import live_reviews
from judging.models import Exclusion, Review, Round
from judging.modes import mode_of
from judging.report import ResultsTable
from judging.selectors import reviews, rounds

RESULT_COLUMNS = [
    "rank",
    "id",
    "title",
    "track",
    "reviews",
    "raw",
    "score",
    "score_low",
    "score_high",
    "rank_low",
    "rank_high",
    "p_top",
    "group",
    "movement",
]


def scores_csv(access: Access) -> StreamingHttpResponse:
    """Export a row per submitted review, with a column per criterion."""
    scores = reviews.all_scores(access).annotate(excluded=Exists(Exclusion.covering_outer_review()))
    all_rounds = [round for round in rounds.rounds(access) if mode_of(round).criteria]
    headings = list(dict.fromkeys(c.heading for r in all_rounds for c in r.rubric.criteria))
    columns = {
        "round": "round__external_id",
        "judge": "judge__external_id",
        "judge_name": "judge__name",
        "project": "project__external_id",
        "title": "project_version__title",
        "track": "project__track__external_id",
        "project_version": "project_version__number",
        "excluded": "excluded",
        "feedback": "feedback",
        "comment": "comment",
    }

    def rows() -> Iterator[Sequence[object]]:
        for round in all_rounds:
            keys = list(map({c.heading: c.key for c in round.rubric.criteria}.get, headings))
            stored = (
                scores.filter(round=round)
                .prefetch_related(None)
                .values_list(*columns.values(), "on_paper", "marks")
                .iterator()
            )
            while batch := list(islice(stored, 2000)):
                means = round.rubric.scores([row[-1] for row in batch])
                for (*cells, on_paper, marks), mean in zip(batch, means, strict=True):
                    yield [*cells, *map(marks.get, keys), _rounded(mean), on_paper]

    return csv_response(
        f"{access.event.slug}-scores.csv", [*columns, *headings, "score", "on_paper"], rows()
    )


def assignments_csv(access: Access) -> StreamingHttpResponse:
    """Export who has which project, in every round, and how far they are."""
    access.require(Permission.MANAGE)
    columns = {
        "round": "round__external_id",
        "judge": "judge__external_id",
        "judge_name": "judge__name",
        "judge_email": "judge__email",
        "project": "project__external_id",
        "title": "project__version__title",
        "state": "shown_state",
        "focus": "is_focus",
    }
    rows = (
        row
        for round in rounds.rounds(access)
        for row in round.reviews.annotate(shown_state=_state_or_lapsed(round))
        .order_by("judge", "project")
        .values_list(*columns.values())
        .iterator()
    )
    return csv_response(f"{access.event.slug}-assignments.csv", list(columns), rows)


def results_csv(access: Access, table: ResultsTable) -> StreamingHttpResponse:
    """Export the rows of a results page, so that the file hides what the page hides."""
    rows = ([_rounded(row[column]) for column in RESULT_COLUMNS] for row in table.rows)
    return csv_response(f"{access.event.slug}-results.csv", RESULT_COLUMNS, rows)


def _state_or_lapsed(round: Round) -> Case:
    """Return a review's state, or "lapsed" if its judge can no longer write it."""
    standing = live_reviews(round).values("pk")
    lapsed = Q(state__in=[Review.State.ASSIGNED, Review.State.DRAFT]) & ~Q(pk__in=standing)
    return Case(When(lapsed, then=Value("lapsed")), default="state")


def _rounded(cell: object) -> object:
    return round(cell, 4) if isinstance(cell, float) else cell
