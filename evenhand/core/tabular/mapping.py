"""A table whose columns are mapped to named fields, and its rows by those names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median_low

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.reader import quoted
from evenhand.core.tabular.table import ROWS_SAMPLED, HeadedTable


class ColumnSpec:
    """A field that a column may hold, with the patterns of its headings, surest first."""

    def __init__(self, label: StrOrPromise, *headings: str, required: bool = False) -> None:
        self.label, self.headings, self.required = label, headings, required


TOTAL = re.compile(r"(grand )?(total|sum|count)s?\b[\W\d]*", re.IGNORECASE)
NOTE = re.compile(
    r"[*#] |(notes?|source):|(exported|generated|printed|downloaded)\b", re.IGNORECASE
)
Cells = Mapping[str, str]


@dataclass(frozen=True)
class MappedTable:
    """A table, and the column that holds each field."""

    fields: Mapping[str, ColumnSpec]
    table: HeadedTable
    columns: dict[str, int]

    def rows(self, findings: Findings, *, ragged: bool = False) -> Iterator[tuple[int, Cells]]:
        """Yield each row's number, and a cell for every field that has a column."""
        width, body = len(self.table.headings), self.table.body
        usual = median_low(row.filled for row in body[:ROWS_SAMPLED])
        for number, cells in body:
            if _is_note_or_total(cells, is_wide=usual > 2):
                note, first = _("Row {row} ({text}) is a note or a total. Left out."), cells[0]
                findings.warnings.append(note.format(row=number, text=quoted(first)))
            elif any(cells[width:]) and not ragged:
                findings.too_wide(number)
            else:
                yield (
                    number,
                    {n: cells[c] if c < len(cells) else "" for n, c in self.columns.items()},
                )

    def describe(self) -> list[str]:
        return [
            f"{self.fields[name].label}: {quoted(self.table.label(column))}"
            for name, column in self.columns.items()
        ]


def _is_note_or_total(cells: list[str], *, is_wide: bool) -> bool:
    first, rest = cells[0], "".join(cells[1:])
    if TOTAL.fullmatch(first):
        return not re.search(r"[^\W\d]", rest)
    is_alone = is_wide and len(cells) == 1 and "@" not in first
    return is_alone or (not rest and bool(NOTE.match(first)))
