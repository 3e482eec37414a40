"""The ZIP file around the tables. Nothing in it is trusted, and nothing is unpacked to disk."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any, Literal, TypedDict

from django.utils.translation import gettext as _
from pydantic import NonNegativeInt

from evenhand.core.errors import BadFile, TooLarge
from evenhand.core.tabular.reader import quoted
from evenhand.core.typed_json import is_valid

FORMAT, VERSION = "evenhand-event", 1
MANIFEST, README = "manifest.json", "README.txt"
# A list of what is allowed, so `..`, absolute paths and archives within archives need no rule.
MEMBER = re.compile(
    r"manifest\.json|README\.txt|tables/\w+\.jsonl|pictures/[\w-]+\.webp|files/[\w-]+\.[a-z]+",
    re.ASCII,
)
# What packing it again on a desktop adds: a folder around it, and entries that are never read.
FOLDER = r"\w[\w .()-]*/"
IGNORED = re.compile(rf"({FOLDER}){{1,3}}|({FOLDER}){{0,3}}(\.DS_Store|\._[\w .()-]+)")

MB = 2**20
MAX_BYTES = 20_480 * MB  # Both packed and unpacked.
MAX_TABLE_BYTES = 1024 * MB
MAX_INDEX_BYTES = 20 * MB  # About 200,000 files.
MAX_MANIFEST_BYTES = MB
MAX_ROWS = 2_000_000
MAX_PARTS = 2_000_000  # Lists and objects in one line.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # The others unpack without a bound.


class ArchiveManifest(TypedDict):
    format: str
    version: int
    made_for: Literal["operator", "organizer"]
    event: str
    rows: dict[str, NonNegativeInt]


class OpenArchive:
    """An archive open for reading. Only its index and manifest are read at first."""

    def __init__(self, file: IO[bytes]) -> None:
        if file.seek(0, io.SEEK_END) > MAX_BYTES:
            raise _too_large(_("The archive"), MAX_BYTES)
        self.file = file
        with _unpacking():
            self.zip = zipfile.ZipFile(_ReadLimitedFile(file))
        self.members = _by_path(self.zip.infolist())
        _check_sizes(self.members)
        self.manifest = self._manifest()

    def digest(self) -> str:
        self.file.seek(0)
        digest = hashlib.sha256()
        while chunk := self.file.read(MB):
            digest.update(chunk)
        return digest.hexdigest()

    def read(self, name: str, *, limit: int) -> bytes:
        if self.members[name].file_size > limit:
            raise _too_large(name, limit)
        with _unpacking(), self.zip.open(self.members[name]) as member:
            return member.read(limit)

    def lines(self, name: str, *, limit: int) -> Iterator[bytes]:
        if name in self.members:
            with _unpacking(), self.zip.open(self.members[name]) as member:
                buffered = io.BufferedReader(member, MB)  # type: ignore[type-var]
                while line := buffered.readline(limit + 1):
                    if len(line) > limit:
                        raise _too_large(_("A line of %s") % name, limit)
                    yield line

    def _manifest(self) -> ArchiveManifest:
        if MANIFEST not in self.members:
            raise BadFile([_("This ZIP file has no manifest.json, so it is no event archive.")])
        manifest: ArchiveManifest = parse_json(
            self.read(MANIFEST, limit=MAX_MANIFEST_BYTES), MANIFEST
        )
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise BadFile([_("manifest.json does not describe an Evenhand event archive.")])
        if manifest.get("version") != VERSION:
            message = _("The archive has format %(its)s, and this release reads %(ours)d. Upgrade.")
            raise BadFile(
                [message % {"its": quoted(str(manifest.get("version"))), "ours": VERSION}]
            )
        if not is_valid(manifest, ArchiveManifest):
            raise BadFile([_("manifest.json is damaged.")])
        if sum(manifest["rows"].values()) > MAX_ROWS:
            raise TooLarge(_("The archive has more than %d million rows.") % (MAX_ROWS // 10**6))
        return manifest


def is_archive(file: IO[bytes]) -> bool:
    """Return whether a file is a ZIP file that has a manifest, or that is damaged."""
    try:
        if file.read(4) != b"PK\x03\x04":
            return False
        names = zipfile.ZipFile(_ReadLimitedFile(file)).namelist()
        return any(PurePosixPath(name).name == MANIFEST for name in names)
    except (*UNPACKING_ERRORS, TooLarge):
        return True
    finally:
        file.seek(0)


def parse_json(text: bytes, place: str) -> Any:
    # An empty list takes twenty times more memory than text.
    if len(text) > MAX_PARTS and text.count(b"[") + text.count(b"{") > MAX_PARTS:
        raise TooLarge(_("%s has too many parts.") % place)
    try:
        return json.loads(text)
    except RecursionError:
        raise BadFile([_("%s is nested too deeply.") % place]) from None
    except ValueError:
        raise BadFile([_("%s is not JSON.") % place]) from None


def _by_path(listed: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    listed = [member for member in listed if not IGNORED.fullmatch(member.orig_filename)]
    manifests = (re.fullmatch(rf"({FOLDER})manifest\.json", m.orig_filename) for m in listed)
    folder = next((found[1] for found in manifests if found), "")
    members: dict[str, zipfile.ZipInfo] = {}
    for member in listed:
        path = member.orig_filename.removeprefix(folder)
        if not MEMBER.fullmatch(path):
            raise BadFile([_("The path %s does not belong in an event archive.") % quoted(path)])
        if members.setdefault(path, member) is not member:
            raise BadFile([_("%s is in the archive twice.") % path])
        if member.compress_type not in METHODS or member.flag_bits & 1:
            raise BadFile([_("%s is encrypted, or not packed with Deflate.") % path])
    return members


def _check_sizes(members: dict[str, zipfile.ZipInfo]) -> None:
    """Limit the declared sizes, beyond which zipfile never unpacks."""
    tables = (member for path, member in members.items() if path.startswith("tables/"))
    if sum(member.file_size for member in tables) > MAX_TABLE_BYTES:
        raise _too_large(_("Unpacked, the archive's text"), MAX_TABLE_BYTES)
    if sum(member.file_size for member in members.values()) > MAX_BYTES:
        raise _too_large(_("Unpacked, the archive"), MAX_BYTES)


class _ReadLimitedFile:
    """A file that refuses a long read, which is how zipfile takes in an index of any size."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.seek, self.tell = file, file.seek, file.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size > MAX_INDEX_BYTES:
            raise TooLarge(_("The archive holds too many files."))
        return self.file.read(size)


UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except UNPACKING_ERRORS:
        raise BadFile([_("This is not a ZIP file, or it is damaged or cut short.")]) from None


def _too_large(what: str, limit: int) -> TooLarge:
    return TooLarge(
        _("%(what)s is larger than %(limit)d MB.") % {"what": what, "limit": limit // MB}
    )
