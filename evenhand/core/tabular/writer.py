"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from defusedcsv import csv
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

ROWS_PER_CHUNK = 500


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the file in chunks of whole lines, the header first."""
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_defuse_whitespace, row) for row in chunk)
        yield buffer.getvalue()


def csv_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        csv_lines(header, rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def _defuse_whitespace(cell: object) -> object:
    # defusedcsv looks at the first character only, but spreadsheets skip leading whitespace.
    return f"'{cell}" if isinstance(cell, str) and cell[:1].isspace() else cell
