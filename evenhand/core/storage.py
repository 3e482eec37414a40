"""Writing of files that outlast a power cut: uploads, backups and exports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: File[Any]) -> str:
        """Save the file and flush it, so that it outlasts a power cut as its row will."""
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)  # A full disk leaves half a file.
            raise
        file = Path(self.path(saved))
        # Any of its folders may be new, and each is an entry in the one above.
        for path in [file, *file.parents[: len(Path(saved).parts) + 1]]:
            flush(path)
        return saved


def read_stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        data: bytes = file.read()
    return data


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that only its owner may read, and that replaces `path` once it is complete."""
    with NamedTemporaryFile(dir=path.parent, prefix=".partial-", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    flush(path.parent)
