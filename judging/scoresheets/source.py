"""An uploaded file as rows without their logins, which can be kept and read again."""

import json
import re
import zlib
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple, Self

from evenhand.core.tabular.logins import without_logins
from evenhand.core.tabular.reader import MAX_BYTES, TableRow, check_size, read_table

BYTES_PER_DOGFOOD_ROW = 100
# An opening brace, in any Unicode encoding. A comment or code fence above it is a fault in a JSON
# file, and is best reported as one.
JSON_START = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*+(?:(?://|#|```).*+\s*+)*+[\s\x00\[]*+\{")


class NameLists(NamedTuple):
    """The files that say whom the numbers in an export stand for."""

    projects: list[TableRow]
    judges: list[TableRow]


@dataclass(frozen=True)
class SourceFile:
    document: bytes  # A DOGFOOD file, or else empty.
    rows: list[TableRow]
    lists: NameLists
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def open(
        cls,
        file: bytes | IO[bytes],
        *,
        project_list: bytes | IO[bytes] | None = None,
        judge_list: bytes | IO[bytes] | None = None,
        sheet: str = "",
        encoding: str = "",
        **_others: Any,
    ) -> Self:
        data, *lists = (
            f if isinstance(f, bytes) else f.read(MAX_BYTES + 1) if f else b""
            for f in (file, project_list, judge_list)
        )
        check_size(data)
        if JSON_START.match(data):
            return cls(data, [], NameLists([], []))
        warnings: list[str] = []

        def rows(data: bytes, sheet: str = "") -> list[TableRow]:
            return without_logins(
                read_table(data, sheet=sheet, encoding=encoding, warnings=warnings)
            )

        table = rows(data, sheet)
        return cls(b"", table, NameLists(*(rows(one) if one else [] for one in lists)), warnings)

    def to_bytes(self) -> bytes:
        parts = [self.document.decode("latin-1"), self.rows, *self.lists, *self.warnings]
        return zlib.compress(json.dumps(parts).encode(), level=1)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        document, *parts = json.loads(zlib.decompress(packed))
        rows, *lists = ([TableRow(*row) for row in table or []] for table in parts[:3])
        return cls(document.encode("latin-1"), rows, NameLists(*lists), parts[3:])

    def __len__(self) -> int:
        """Return about how many rows it holds."""
        return len(self.rows) + len(self.document) // BYTES_PER_DOGFOOD_ROW
