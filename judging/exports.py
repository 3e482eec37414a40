"""Scores and rankings as spreadsheet rows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import BooleanField, Case, Exists, ExpressionWrapper, Q, Value, When

from evenhand.core.tabular.writer import CsvResponse, csv_response
from events.access import Access, Permission
from judging.access import live_reviews
from judging.models import Criterion, Exclusion, Review, Round, Rubric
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
    "track_name",
]


def scores_csv(access: Access) -> CsvResponse:
    """Export a row per submitted review, with a column per criterion and question."""
    scores = reviews.all_scores(access).prefetch_related(None)
    all_rounds = [round for round in rounds.rounds(access) if mode_of(round).criteria]
    before = {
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
    after = {
        "on_paper": "on_paper",
        "round_name": "round__name",
        "track_name": "project__track__name",
        "duplicate_of": "project__duplicate_of__external_id",
    }

    def heading(criterion: Criterion) -> str:
        is_taken = criterion.heading.lower() in (*before, *after, "score", "rubric")
        return f"{criterion.heading} mark" if is_taken else criterion.heading

    headings = list(dict.fromkeys(heading(c) for r in all_rounds for c in r.rubric.items))

    def rows() -> Iterator[Sequence[object]]:
        for round in all_rounds:
            criteria = {heading(criterion): criterion for criterion in round.rubric.items}
            keys = [criteria[name].key if name in criteria else None for name in headings]
            # All that ranking the file again needs to know of its columns.
            rubric = "; ".join(
                _described(name, c, round.rubric) for name, c in criteria.items() if c.is_mark
            )
            is_out = Exists(Exclusion.covering_outer_review()) | ~Q(project__in=round.projects())
            stored = (
                scores.filter(round=round)
                .annotate(excluded=ExpressionWrapper(is_out, BooleanField()))
                .values_list(*before.values(), *after.values(), "answers", "marks")
                .iterator()
            )
            while batch := list(islice(stored, 2000)):
                means = round.rubric.scores([row[-1] for row in batch])
                for (*cells, answers, marks), mean in zip(batch, means, strict=True):
                    cells[len(before) : len(before)] = [
                        *map((marks | answers).get, keys),
                        _rounded(mean),
                    ]
                    yield [*cells, rubric]

    header = [*before, *headings, "score", *after, "rubric"]
    return csv_response(f"{access.event.slug}-scores.csv", header, rows())


def assignments_csv(access: Access) -> CsvResponse:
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
        "round_name": "round__name",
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


def results_csv(access: Access, table: ResultsTable) -> CsvResponse:
    """Export the rows of a results page, so that the file hides what the page hides."""
    rows = ([_rounded(row[column]) for column in RESULT_COLUMNS] for row in table.rows)
    return csv_response(f"{access.event.slug}-results.csv", RESULT_COLUMNS, rows)


def _described(name: str, criterion: Criterion, rubric: Rubric) -> str:
    """Describe a column as `judging.scoresheets.headings.EXPORTED` reads it."""
    parts = [f"{criterion.low}-{criterion.high}", f"weight {criterion.weight:.15g}"]
    parts += [f"step {criterion.step}"] * (criterion.step != 1)
    parts += ["lower is better"] * criterion.lower_is_better + ["points"] * rubric.points
    return f"{name} ({', '.join(parts)})"


def _state_or_lapsed(round: Round) -> Case:
    """Return a review's state, or "lapsed" if its judge can no longer write it."""
    standing = live_reviews(round).values("pk")
    lapsed = Q(state__in=[Review.State.ASSIGNED, Review.State.DRAFT]) & ~Q(pk__in=standing)
    return Case(When(lapsed, then=Value("lapsed")), default="state")


def _rounded(cell: object) -> object:
    return round(cell, 4) if isinstance(cell, float) else cell
