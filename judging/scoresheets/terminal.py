"""A ranked sheet as a table for the terminal."""

import re
from itertools import starmap
from typing import Any

from django.utils.translation import gettext as _
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from judging.report import standings
from judging.report.figures import NOTHING, chance, decimal, signed, span
from judging.scoresheets.results import SheetResults

PROJECT_COLUMN = 1
# Rich takes about a millisecond a row, for a layout that scrolls out of sight anyway.
MAX_ROWS_DRAWN = 300


def as_table(results: SheetResults, console: Console) -> str:
    """Return the ranking as a table: fitted to a terminal, or plain and unwrapped for a pipe."""
    headings = [
        _("Rank"),
        _("Project"),
        *(
            (_("Compared"), _("Share won"), _("Strength"))
            if results.sheet.is_pairwise
            else (_("Reviews"), _("Raw"), _("Score"))
        ),
        _("90% interval"),
        _("Rank range"),
        _("Top {top}").format(top=results.options.top),
        _("Tie group"),
        _("Gained"),
    ]
    rows = [_cells(row) for row in results.rows()]
    headline = _printable(standings(results.report, results.sheet.names).headline)
    if not console.is_terminal or len(rows) > MAX_ROWS_DRAWN:
        return f"{headline}\n\n{_aligned([headings, *rows])}"

    columns = [Column(text.replace(" ", "\n"), justify="right", no_wrap=True) for text in headings]
    columns[PROJECT_COLUMN] = Column(headings[PROJECT_COLUMN], overflow="fold")
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for place, cells in enumerate(rows):
        table.add_row(*map(Text, cells), style="bold" if place < results.options.top else None)
    with console.capture() as capture:
        console.print(Text(headline), table)
    return capture.get()


def _cells(row: dict[str, Any]) -> list[str]:
    project = row["id"] if row["title"] == row["id"] else f"{row['title']} ({row['id']})"
    low, high = decimal(row["score_low"]), decimal(row["score_high"])
    # Beside a minus sign, a dash cannot be read.
    interval = f"{low} to {high}" if (row["score_low"] or 0) < 0 else f"{low}–{high}"
    return [
        str(row["rank"] or NOTHING),
        _printable(project),
        str(row["reviews"]),
        decimal(row["raw"]),
        decimal(row["score"]),
        interval if row["reviews"] else NOTHING,
        span(row["rank_low"], row["rank_high"]),
        chance(row["p_top"]),
        str(row["group"] or NOTHING),
        signed(row["movement"], 0),
    ]


def _printable(text: str) -> str:
    """Return the text without control codes, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if column == PROJECT_COLUMN else gap + cell

    return "".join("  ".join(starmap(padded, enumerate(row))) + "\n" for row in rows)
