"""Opens an upload within a request. Any that could be costly is opened in a subprocess."""

from functools import partial
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile, TooLarge
from evenhand.core.subprocesses import run_in_subprocess
from evenhand.core.tabular.reader import MAX_BYTES, OLE_MAGIC, ZIP_MAGIC
from judging.scoresheets.forms import LISTS
from judging.scoresheets.source import SourceFile

FILES, OPTIONS = ("file", *LISTS), ("sheet", "encoding")
MAX_INLINE_BYTES, READING_MEGABYTES = 2**20, 1500  # A table at the limits takes 900.
CHARACTERS_PER_CELL = 100  # So many take about as long to read as one more cell.
MAX_LIST_CELLS = 500_000


class PackedSource(NamedTuple):
    """A `SourceFile` as it is stored, and how much work it is."""

    data: bytes
    rows: int
    cells: int


def pack_upload(file: bytes | IO[bytes], **given: Any) -> PackedSource:
    """Open a file, with the arguments of `SourceFile.open`."""
    files = {
        name: each if isinstance(each, bytes) else each.read(MAX_BYTES + 1)
        for name in FILES
        if (each := (given | {"file": file}).get(name)) is not None
    }
    pack = partial(_pack, **files, **{name: given[name] for name in OPTIONS if name in given})
    # However small, a workbook can describe millions of cells.
    is_packed = any(data.startswith((ZIP_MAGIC, OLE_MAGIC)) for data in files.values())
    if not is_packed and sum(map(len, files.values())) <= MAX_INLINE_BYTES:
        return pack()
    try:
        return run_in_subprocess(pack, megabytes=READING_MEGABYTES)
    except TooLarge as refusal:
        advice = _("Look for a filled cell far below or beside the table, or save it as CSV.")
        raise BadFile([f"{refusal} {advice}"]) from None


def open_list(data: bytes) -> SourceFile:
    """Open a list that the request itself goes on to read."""
    packed = pack_upload(data)
    if packed.cells > MAX_LIST_CELLS:
        raise BadFile([_("The list has more than {cells:,} cells.").format(cells=MAX_LIST_CELLS)])
    return SourceFile.from_bytes(packed.data)


def _pack(**given: Any) -> PackedSource:
    source = SourceFile.open(**given)
    rows = [row.cells for table in (source.rows, *source.lists) for row in table]
    characters = sum(sum(map(len, cells)) for cells in rows)
    cells = sum(map(len, rows)) + characters // CHARACTERS_PER_CELL
    # A DOGFOOD file's review has a judge, a project and a score at least.
    return PackedSource(source.to_bytes(), len(source), max(cells, 3 * len(source)))
