"""A table's first rows, with what each column is taken for, so that a wrong guess is seen."""

from contextlib import suppress
from typing import TypedDict

from django.utils.text import Truncator

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.forms import MAX_COLUMNS_OFFERED
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.people import MemberReader
from evenhand.imports.reading.source import SourceFile
from judging.scoresheets.columns import guess_columns
from judging.scoresheets.fields import FileKind, map_columns
from judging.scoresheets.options import ROLES

ROWS_SHOWN, CHARACTERS_SHOWN = 5, 60


class TableExcerpt(TypedDict):
    kind: str
    headings: list[str]
    rows: list[list[str]]
    columns: dict[str, int]  # By field, counted from 0.
    scores: list[int]
    members: list[int]


def make_excerpt(source: SourceFile, options: ImportOptions) -> TableExcerpt | None:
    """Return the table's first rows, or None if it cannot be read, which the preview reports."""
    if source.document:
        return None
    with suppress(BadFile):
        layout = source.layout(options)
        table, columns = layout.table, range(min(len(layout.table.headings), MAX_COLUMNS_OFFERED))
        excerpt = TableExcerpt(
            kind=layout.kind.value,
            headings=[_truncate(table.label(column)) for column in columns],
            rows=[
                [_truncate(cells[column]) if column < len(cells) else "" for column in columns]
                for _number, cells in table.body[:ROWS_SHOWN]
            ],
            columns={},
            scores=[],
            members=[],
        )
        if layout.kind == FileKind.SCORES:
            guess = guess_columns(table, options)
            roles = {role: getattr(guess, role) for role in ROLES}
            excerpt["columns"] = {role: c for role, c in roles.items() if c is not None}
            excerpt["scores"] = guess.scores
        else:
            listing = map_columns(table, layout.kind, options, Findings(skip_invalid=False))
            excerpt["columns"] = listing.columns
            excerpt["members"] = sorted(MemberReader(listing).columns)
        return excerpt
    return None


def _truncate(text: str) -> str:
    return Truncator(text[: 2 * CHARACTERS_SHOWN]).chars(CHARACTERS_SHOWN)
