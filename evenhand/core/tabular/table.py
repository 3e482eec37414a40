"""A table with a header: finding that row, and a column by its heading or number."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import is_much
from evenhand.core.tabular.reader import TableRow, listed, quoted
from evenhand.core.text import fold

ROWS_SEARCHED_FOR_HEADINGS = 30
ROWS_SAMPLED = 500


@dataclass(frozen=True)
class HeadedTable:
    header: TableRow
    body: list[TableRow]

    @property
    def headings(self) -> list[str]:
        return self.header.cells

    def label(self, column: int) -> str:
        return self.headings[column] or _("Column {number}").format(number=column + 1)

    def cells(self, column: int, rows: slice = slice(None)) -> list[str]:
        return [cells[column] if column < len(cells) else "" for _number, cells in self.body[rows]]

    def sample(self, column: int) -> list[str]:
        return self.cells(column, slice(None, None, 1 + len(self.body) // ROWS_SAMPLED))

    def shown(self, column: int) -> str:
        """Return a column's heading and first values, by which a person knows it."""
        values = [quoted(text, limit=24) for text in self.cells(column, slice(99)) if text][:3]
        return f"{quoted(self.label(column))} ({', '.join(values)} …)"

    def filled_down(self, column: int, warnings: list[str]) -> "HeadedTable":
        """Fill a column that was merged cells: one with each value once, above a run of gaps."""
        cells = self.cells(column)
        values = list(filter(None, cells))
        is_gappy = cells[0] and is_much(len(cells) - len(values), len(cells))
        if not is_gappy or not 1 < len(set(values)) == len(values):
            return self
        warning = _("An empty cell under {name} is read as the one above it, as if merged.")
        warnings.append(warning.format(name=quoted(self.label(column))))
        body = [
            TableRow(number, [*row[:column], *[""] * (column - len(row)), cell, *row[column + 1 :]])
            for (number, row), cell in zip(self.body, carried_on(cells), strict=True)
        ]
        return HeadedTable(self.header, body)


def carried_on(cells: list[str]) -> Iterator[str]:
    """Yield the cells, with each empty one as the one before it."""
    return accumulate(cells, lambda before, cell: cell or before)


def header_candidates(rows: list[TableRow], header_row: int | None) -> list[TableRow]:
    """Return the rows that may hold the headings: the chosen one, or else the first few."""
    if header_row is None:
        return rows[:ROWS_SEARCHED_FOR_HEADINGS]
    if chosen := [row for row in rows if row.number == header_row]:
        return [split_at_header(rows, chosen[0]).header]
    raise BadFile([_("--header-row: row {row} is empty.").format(row=header_row)])


def body_below(rows: list[TableRow], header: TableRow) -> list[TableRow]:
    # Sheets pasted below one another repeat their headings.
    return [row for row in rows if row.number > header.number and row.cells != header.cells]


def split_at_header(rows: list[TableRow], header: TableRow) -> HeadedTable:
    if not (body := body_below(rows, header)):
        problem = _("There is nothing below the headings in row {row}.")
        raise BadFile([problem.format(row=header.number)])
    return HeadedTable(header, body)


NO_COLUMN = "none"


def find_by_name(wanted: str, names: list[str], option: object) -> int:
    """Return the index of the one name that is `wanted`, has that number, or else contains it.

    `#2` is the second, even where another is called 2.
    """
    folded, sought = [fold(name) for name in names], fold(wanted)
    matches = (
        [index for index in range(len(names)) if f"#{index + 1}" == sought]
        or [index for index, name in enumerate(folded) if name == sought]
        or [index for index in range(len(names)) if str(index + 1) == sought]
        or [index for index, name in enumerate(folded) if sought in name]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        problem = _("{option}: {wanted} could be any of {names}. Give more of it, or its number.")
    else:
        problem = _("{option}: {wanted} is not one of {names}.")
    candidates = [names[index] for index in matches] or filter(None, names)
    raise BadFile([problem.format(option=option, wanted=quoted(wanted), names=listed(candidates))])


def skip_titles(rows: list[TableRow]) -> list[TableRow]:
    start = next((n for n, row in enumerate(rows) if any(row.cells[1:])), 0)
    return rows[start:]
