"""What starting costs, and how long work on a whole large event keeps other writes waiting."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.pages import rewrite
from benchmarks.scale.starting import starting, variables

ROOT = Path(__file__).resolve().parents[2]
DATABASES = {"SQLite": [], "PostgreSQL": [str(ROOT / ".ci" / "with-postgres")]}

Table = Iterator[Sequence[object]]


def whole_event() -> Table:
    runs = []
    for prefix in DATABASES.values():
        with tempfile.TemporaryDirectory() as data_dir:
            command = [*prefix, sys.executable, "-m", "benchmarks.scale.actions"]
            runs.append(
                json.loads(subprocess.check_output(command, env=os.environ | variables(data_dir)))
            )
    yield "Action", *(f"{name}: {what}" for name in DATABASES for what in ("in all", "lock"))
    for action in runs[0]:
        yield action, *(f"{seconds:.2f} s" for run in runs for seconds in run[action])


TABLES = {"whole_event": lambda: list(whole_event()), "starting": lambda: list(starting())}
rewrite("speed.md", TABLES, needs_data=False)
