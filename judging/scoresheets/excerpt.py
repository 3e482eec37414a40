"""A table's first rows, with what each column is taken for, so that a wrong guess is seen."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NotRequired, TypedDict

from django.utils.text import Truncator

from evenhand.core.errors import BadFile, Refusal
from evenhand.core.tabular.findings import Answer, Question
from evenhand.core.tabular.mapping import MappedTable
from evenhand.core.tabular.table import HeadedTable
from judging.scoresheets.fields import FIELDS, FileKind
from judging.scoresheets.layouts import FileLayout
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.source import SourceFile

ROWS_SHOWN, COLUMNS_SHOWN, CHARACTERS_SHOWN = 5, 200, 60


class OfferedAnswer(TypedDict):
    label: str
    options: Answer


class TableExcerpt(TypedDict):
    kind: str  # Empty while that is not known.
    headings: list[str]
    rows: list[list[str]]
    columns: dict[str, int]  # By field, counted from 0.
    labels: NotRequired[dict[str, str]]  # Of the fields that are the event's own questions.
    scores: list[int]
    members: list[int]
    answers: NotRequired[list[OfferedAnswer]]  # To the question that is the first problem.


def make_excerpt(
    source: SourceFile,
    find_layout: Callable[[], FileLayout],
    options: ReadOptions,
    refusal: Refusal | None,
    match_answers: Callable[[MappedTable, Collection[str]], None] | None = None,
) -> TableExcerpt | None:
    """Return the first rows, with as much as is known of them. The refusal tells of the rest."""
    if source.document:
        return None
    kind, found = "", MappedTable({}, HeadedTable(source.rows[0], source.rows[1:]))
    with suppress(BadFile):
        layout = find_layout()
        kind, found.table = layout.kind.value, layout.table
        found = layout.map_columns(options)
        if match_answers and layout.kind == FileKind.PROJECTS:
            match_answers(found, options.columns)
    table, columns = found.table, range(min(len(found.table.headings), COLUMNS_SHOWN))
    cells = (table.cells(column, slice(ROWS_SHOWN)) for column in columns)
    answers = refusal.answers if isinstance(refusal, Question) else {}
    return TableExcerpt(
        kind=kind,
        headings=[_truncate(table.label(column)) for column in columns],
        rows=[list(map(_truncate, row)) for row in zip(*cells, strict=True)],
        columns=found.columns,
        labels={
            name: str(found.fields[name].label)
            for name in found.columns
            if name not in FIELDS[FileKind(kind)]
        },
        scores=found.groups.get("scores", []),
        members=found.groups.get("members", []),
        answers=[{"label": label, "options": answer} for label, answer in answers.items()],
    )


def _truncate(text: str) -> str:
    return Truncator(text[: 2 * CHARACTERS_SHOWN]).chars(CHARACTERS_SHOWN)
