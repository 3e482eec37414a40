"""Finding a score sheet's table among its rows, as a plain one with a single row of headings."""

import re
from collections import defaultdict
from statistics import median_low

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.headings import JUDGE, having, heading_matches, heading_words
from evenhand.core.tabular.reader import TableRow, quoted
from evenhand.core.tabular.table import (
    HeadedTable,
    carried_on,
    find_by_name,
    header_candidates,
    split_at_header,
)
from evenhand.core.text import fold
from judging.scoresheets.evidence import SUMMARY
from judging.scoresheets.fields import JUDGE_COLUMN, PROJECT_COLUMN
from judging.scoresheets.options import ReadOptions

SIDES = ["|".join(JUDGE_COLUMN), "|".join(PROJECT_COLUMN)]
NUMBERED = re.compile(r"(\D*?)[\W_]*(\d+)[\W_]*(\D*)")


def find_table(rows: list[TableRow], options: ReadOptions) -> HeadedTable:
    """Split the rows at the likeliest header, which may have a title or export details above it."""
    top = header_candidates(rows, options.header_row)
    usual_width = median_low(row.filled for row in top)
    chosen = {heading_words(name) for name in options.columns.values()} - {""}

    def likelihood(row: TableRow) -> tuple[bool, int]:
        known = sum(any(heading_matches(text, side) for text in row.cells) for side in SIDES)
        is_wide = row.filled >= max(2, usual_width - 1)  # A grid's corner is often empty.
        return is_wide or known == 2, known + len(chosen & set(map(heading_words, row.cells)))

    table = split_at_header(rows, max(top, key=likelihood))
    above = rows[max(rows.index(table.header) - 1, 0)]
    table = (
        _under_judges(above, table)
        or _under_judges(table.header, HeadedTable(table.body[0], table.body[1:]))
        or _in_numbered_slots(table)
        or table
    )
    return _only(table, options.only) if options.only else table


def _under_judges(upper: TableRow, table: HeadedTable) -> HeadedTable | None:
    """Read judges' names that stand merged above a run of criteria each."""
    padded = upper.cells + [""] * len(table.headings)
    names = carried_on(padded)
    blocks: dict[str, dict[str, int]] = defaultdict(dict)
    for column, (heading, name) in enumerate(zip(table.headings, names, strict=False)):
        if name and table.headings.count(heading) > 1 and re.search(r"[^\W\d]{2}", heading):
            blocks[name].setdefault(heading, column)
    headings = [heading or over for heading, over in zip(table.headings, padded, strict=False)]
    if upper.filled >= len(table.headings) and len(set(upper.cells)) == len(upper.cells):
        return None
    judges = {name: block for name, block in blocks.items() if not heading_matches(name, SUMMARY)}
    return _stacked(
        HeadedTable(TableRow(table.header.number, headings), table.body), judges, blocks
    )


def _in_numbered_slots(table: HeadedTable) -> HeadedTable | None:
    """Read headings such as Judge 1, Score 1, Judge 2, Score 2."""
    blocks: dict[str, dict[str, int]] = defaultdict(dict)
    for column, heading in enumerate(table.headings):
        if (parts := NUMBERED.fullmatch(heading[:200])) and (parts[1] or parts[3]):
            blocks[_("Judge %s") % parts[2]][f"{parts[1]} {parts[3]}".strip()] = column
    if not any(heading_matches(name, having(JUDGE)) for block in blocks.values() for name in block):
        return None
    return _stacked(table, blocks, blocks)


def _stacked(
    table: HeadedTable, judges: dict[str, dict[str, int]], blocks: dict[str, dict[str, int]]
) -> HeadedTable | None:
    """Return a row for each judge's block of columns, if the blocks are headed alike."""
    names = list(next(iter(judges.values()), ()))
    if len(judges) < 2 or len(names) < 2 or any(set(b) != set(names) for b in judges.values()):
        return None
    stacked = {column for block in blocks.values() for column in block.values()}
    shared = [column for column in range(len(table.headings)) if column not in stacked]
    if any(heading_matches(table.headings[column], SIDES[0]) for column in shared):
        return None
    is_named = any(heading_matches(name, SIDES[0]) for name in names)
    body = []
    for number, typed in table.body:
        cells = typed + [""] * len(table.headings)
        for judge, block in judges.items():
            if any(own := [cells[block[name]] for name in names]):
                body.append(TableRow(number, [*(cells[c] for c in shared), *own, judge]))
    plain = [name if is_named else re.sub(rf"(?i)^{JUDGE}\W+", "", name) for name in names]
    headings = [
        *(table.headings[c] for c in shared),
        *plain,
        "Slot number" if is_named else "Judge",
    ]
    return HeadedTable(TableRow(table.header.number, headings), body) if body else None


def _only(table: HeadedTable, only: str) -> HeadedTable:
    name, _equals, value = only.partition("=")
    cells = table.cells(find_by_name(name.strip(), table.headings, "--only"))
    if body := [
        row for row, cell in zip(table.body, cells, strict=True) if fold(cell) == fold(value)
    ]:
        return HeadedTable(table.header, body)
    raise BadFile([_("--only: no row has {value} there.").format(value=quoted(value))])
