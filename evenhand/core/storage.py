"""Uploads in the data directory."""

import os
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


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


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
