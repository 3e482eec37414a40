"""A table of marks, read as far as it can be. What is left open goes to the findings."""

from typing import NamedTuple

from evenhand.core.tabular.findings import Findings
from judging.engine import Criterion, Review
from judging.scoresheets.cells import read_marks
from judging.scoresheets.choices import Choices
from judging.scoresheets.columns import Columns, HeadedTable, check_columns, guess_columns
from judging.scoresheets.entries import MarkCells, read_entries
from judging.scoresheets.reviews import gather_reviews
from judging.scoresheets.rubric import read_rubric


class SheetScores(NamedTuple):
    columns: Columns
    found: MarkCells
    rubric: dict[str, Criterion]  # By heading.
    reviews: list[Review]


def read_scores(table: HeadedTable, choices: Choices, findings: Findings) -> SheetScores:
    columns = guess_columns(table, choices)
    check_columns(table, columns, choices)
    found = read_entries(table, columns, findings)
    meanings = read_marks({entry.text for entry in found.entries})
    marks: dict[str, list[float]] = {}
    for entry in found.entries:
        if isinstance(mark := meanings[entry.text], float):
            marks.setdefault(entry.criterion, []).append(mark)
        elif entry.criterion not in marks:
            marks[entry.criterion] = []
    rubric = read_rubric(marks, choices, findings) if marks else {}
    reviews = gather_reviews(found.entries, meanings, rubric, choices.repeats, findings)
    return SheetScores(columns, found, rubric, list(reviews))
