"""Real programs from Debian, on loopback, each in a folder of its own."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def require(*programs):
    """Skip the test without them, except in CI, which installs them."""
    if not (os.geteuid() == 0 and all(map(shutil.which, programs))) and not os.environ.get("CI"):
        pytest.skip(f"needs root, and {' and '.join(programs)} on the PATH")


@contextmanager
def open_folder():
    """Unlike `tmp_path`, a program can still reach it after giving up root."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)
