"""Reading of a table of marks into reviews. What is left open goes to the findings."""

from typing import NamedTuple

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.table import HeadedTable
from judging.engine import Criterion, Review
from judging.scoresheets.cells import read_marks
from judging.scoresheets.columns import ScoreColumns, check_columns, guess_columns
from judging.scoresheets.mark_cells import MarkCells, read_mark_cells
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.reviews import gather_reviews
from judging.scoresheets.rubric import read_rubric


class SheetScores(NamedTuple):
    columns: ScoreColumns
    found: MarkCells
    rubric: dict[str, Criterion]  # By heading.
    reviews: list[Review]


def read_scores(table: HeadedTable, options: ReadOptions, findings: Findings) -> SheetScores:
    columns = guess_columns(table, options)
    check_columns(table, columns, options)
    found = read_mark_cells(table, columns, findings)
    meanings = read_marks({cell.text for cell in found.marks})
    marks: dict[str, list[float]] = {}
    for cell in found.marks:
        if isinstance(mark := meanings[cell.text], float):
            marks.setdefault(cell.criterion, []).append(mark)
        elif cell.criterion not in marks:
            marks[cell.criterion] = []
    rubric = read_rubric(marks, options, findings) if marks else {}
    reviews = gather_reviews(found.marks, meanings, rubric, options.repeats, findings)
    return SheetScores(columns, found, rubric, list(reviews))
