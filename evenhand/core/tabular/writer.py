"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

ROWS_PER_CHUNK = 500
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel on Windows reads a code page.
# Spreadsheets skip leading whitespace. Text that starts as if it were escaped is escaped too, so
# that reading can take exactly one apostrophe off.
FORMULA = re.compile(r"(?!-[0-9.,]+\Z)'*[-=+@|%\s]")


class CsvResponse(StreamingHttpResponse):
    table: Iterable[Sequence[object]]  # For writing the same rows in another format instead.


def csv_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> CsvResponse:
    response = CsvResponse(
        csv_lines(header, rows, start=BYTE_ORDER_MARK),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )
    response.table = chain([header], rows)
    return response


def csv_lines(
    header: Sequence[str], rows: Iterable[Sequence[object]], start: str = ""
) -> Iterator[str]:
    """Yield the file in chunks of whole lines, the header first."""
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_escaped, row) for row in chunk)
        yield start + buffer.getvalue()
        start = ""


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Return a cell of a CSV file without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell
