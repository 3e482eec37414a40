"""The one reader for every imported table: CSV or XLSX bytes to rows of text."""

import csv
import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Question
from evenhand.core.tabular.writer import as_typed
from evenhand.core.text import fold, name_some, unpiled

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ROWS = 500_000
MAX_CELLS = 5_000_000
# Enough to tell the separator. Detection is slow, and its time grows with what it is shown.
SNIFFED_CHARACTERS = 8_000
ZIP_MAGIC, OLE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeError)

# PostgreSQL refuses NUL, and no encoding can write half of a surrogate pair.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# Colour codes, control codes and zero-width spaces: pasted in by accident, and never seen.
INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
# Around a table that was copied from a chat or a README.
CODE_FENCE = re.compile(r"```\w*")


class TableRow(NamedTuple):
    number: int  # As a spreadsheet shows it, counting the empty rows.
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def read_table(
    data: bytes, *, sheet: str = "", encoding: str = "", warnings: list[str] | None = None
) -> list[TableRow]:
    """Return the non-empty rows, trimmed. The content decides the format, never the name."""
    check_size(data)
    try:
        data = _unzipped(data) if data.startswith(ZIP_MAGIC) else data
        if data.startswith((ZIP_MAGIC, OLE_MAGIC)):
            rows = list(_filled_rows(_workbook_rows(data, sheet)))
        else:
            rows = _text_rows(data, encoding, [] if warnings is None else warnings)
    except UNREADABLE as error:
        problem = _("The workbook cannot be opened ({why}). Save it again as XLSX or CSV.")
        raise BadFile([problem.format(why=error)]) from None
    if not rows:
        raise BadFile([_("The file is empty.")])
    return rows


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadFile([_("The file is over the limit of {size} MB.").format(size=MAX_BYTES >> 20)])


def quoted(text: str, limit: int = 60) -> str:
    """Return a file's text for a message: quoted, short, on one line, with no control codes."""
    short = text if len(text) <= limit else text[: limit - 1] + "…"
    return json.dumps(short, ensure_ascii=not short.isprintable())


def listed(texts: Iterable[str], limit: int = 12) -> str:
    """Return several texts from a file as one quoted list for a message."""
    return name_some(map(quoted, texts), limit)


def _filled_rows(records: Iterable[list[str]]) -> Iterator[TableRow]:
    count = characters = 0
    for number, cells in enumerate(records, start=1):
        _check_extent(number, count := count + len(cells))
        # A workbook can repeat one long text in every cell.
        if (characters := characters + sum(map(len, cells))) > MAX_BYTES:
            problem = _("The table's text is over the limit of {size} MB.")
            raise BadFile([problem.format(size=MAX_BYTES >> 20)])
        if not ((joined := "".join(cells)).isascii() and joined.isprintable()):
            visible = (unpiled(INVISIBLE.sub("", cell)) for cell in cells)
            cells = [unicodedata.normalize("NFC", cell) for cell in visible]
        if any(trimmed := [cell.strip() for cell in cells]) and not CODE_FENCE.fullmatch(joined):
            yield TableRow(number, trimmed)


def _check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        problem = _("The table is over the limit of {rows:,} rows or {cells:,} cells.")
        raise BadFile([problem.format(rows=MAX_ROWS, cells=MAX_CELLS)])


def _text_rows(data: bytes, named: str, warnings: list[str]) -> list[TableRow]:
    import chardet  # With clevercsv it takes a fifth of a second, which the portal need not pay.

    # Among every code page there ever was, a few accents from Windows pass for DOS or HP-UX.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=MAX_BYTES, prefer_superset=True)
    if not (encoding := named or found["encoding"]):
        raise BadFile([_("The file is neither text nor a workbook. Save it as CSV or XLSX.")])
    try:
        text = data.decode(encoding, "strict" if named else "replace")
    except (LookupError, ValueError):
        problem = _("--encoding: the file is not in {name}. Try one such as windows-1252.")
        raise BadFile([problem.format(name=quoted(encoding))]) from None
    rows = list(_filled_rows(_delimited_rows(text.removeprefix("\ufeff"))))
    if not (named or text.isascii() or encoding.lower().startswith("utf")):
        warning = _(
            "The file is not UTF-8, so its encoding is a guess: {name}. Check {texts}. If any is "
            "wrong, give the right one with --encoding, such as windows-1252."
        )
        texts = {cell: None for row in rows for cell in row.cells if not cell.isascii()}
        warnings.append(warning.format(name=encoding, texts=listed(texts)))
    return rows


def _delimited_rows(text: str) -> Iterator[list[str]]:
    from clevercsv import Detector

    # StringIO would take four bytes for each character.
    packed = io.BytesIO(text.replace("\0", "").encode(errors="ignore"))
    lines = io.TextIOWrapper(packed, encoding="utf-8", newline=None)
    dialect = Detector().detect(lines.read(SNIFFED_CHARACTERS), delimiters=",;\t|")
    lines.seek(0)
    delimiter = (dialect and dialect.delimiter) or ","
    # Strict, or a quote that is never closed would swallow the rest of the file in silence.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield [as_typed(cell) if "'" in cell else cell for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        problem = _("Line {line} cannot be read ({why}). Check the quotation marks in that row.")
        raise BadFile([problem.format(line=start, why=error)]) from None


def _workbook_rows(data: bytes, wanted: str) -> list[list[str]]:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        merges = b"vnd.oasis.opendocument" not in data[:100]  # Calamine has none for ODS.
        sheet = book.get_sheet_by_name(_sheet_name(book, wanted), load_merged_cells=merges)
        last_row, last_column = sheet.end or (0, 0)
        _check_extent(last_row + 1, (last_row + 1) * (last_column + 1))
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_cell_text(value) for value in row] for row in values]
    # A cell that is merged downwards holds for each of its rows.
    spans = sheet.merged_cell_ranges if merges else []
    _check_extent(0, sum(min(end[0], last_row) - min(top[0], last_row) for top, end in spans))
    for (top, column), (bottom, _right) in spans:
        for row in rows[top + 1 : bottom + 1] if column <= last_column else []:
            row[column] = rows[top][column]
    return rows


def _unzipped(data: bytes) -> bytes:
    """Return the one CSV file in a ZIP file, as Google Forms packs it, or else the workbook."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            problem = _("The workbook unpacks to more than the limit of {size} MB.")
            raise BadFile([problem.format(size=MAX_UNPACKED_BYTES >> 20)])
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
        if len(names) == 1 and names[0].lower().endswith(".csv"):
            with archive.open(names[0]) as file:
                check_size(data := file.read(MAX_BYTES + 1))
    return data


def _sheet_name(book: CalamineWorkbook, wanted: str) -> str:
    if wanted:
        choices = book.sheet_names
        matches = [name for name in choices if fold(name) == fold(wanted)]
    else:
        widths = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).width
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
        # Beside a table, a sheet of one column is a page of notes.
        narrowest = 2 if max(widths.values(), default=0) > 1 else 1
        matches = choices = [name for name, width in widths.items() if width >= narrowest]
    if not choices:
        raise BadFile([_("The file is empty.")])
    if len(matches) != 1:
        problem = _("The workbook has the sheets {names}. Which is it?")
        answers = {quoted(name): {"sheet": name} for name in choices}
        raise Question(problem.format(names=listed(choices)), answers)
    return matches[0]


def _cell_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    # Every number in a workbook is a float. Fifteen digits is what Excel shows of one.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!|NUM!|N/A)")


def is_blank_or_error(text: str) -> bool:
    """Return whether a cell is empty, N/A or the error of a failed formula."""
    return not text or text.lower() == "n/a" or bool(SPREADSHEET_ERROR.fullmatch(text))
