"""A table of marks, read as far as it can be. What is left open goes to the findings."""

from typing import NamedTuple

from judging.engine import Criterion, Review
from judging.sheets.cells import read_marks
from judging.sheets.choices import Choices
from judging.sheets.columns import Columns, Table, check_columns, guess_columns
from judging.sheets.entries import Entries, read_entries
from judging.sheets.findings import Findings
from judging.sheets.reviews import gather_reviews
from judging.sheets.rubric import read_rubric


class Scores(NamedTuple):
    columns: Columns
    found: Entries
    rubric: dict[str, Criterion]  # By heading.
    reviews: list[Review]


def read_scores(table: Table, choices: Choices, findings: Findings) -> Scores:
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
    return Scores(columns, found, rubric, list(reviews))
