"""What starting costs, and how long work on a whole large event keeps other writes waiting."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.load.processes import Service, free_port, listens
from benchmarks.pages import rewrite

ROOT = Path(__file__).resolve().parents[2]
DATABASES = {"SQLite": [], "PostgreSQL": [str(ROOT / ".ci" / "with-postgres")]}

Table = Iterator[Sequence[object]]


def environment(data_dir: str) -> dict[str, str]:
    own = {"DJANGO_SETTINGS_MODULE": "evenhand.settings", "EVENHAND_DATA_DIR": data_dir}
    return os.environ | own | {"DATABASE_URL": "", "PYTHONDONTWRITEBYTECODE": ""}


def whole_event() -> Table:
    runs = []
    for prefix in DATABASES.values():
        with tempfile.TemporaryDirectory() as data_dir:
            command = [*prefix, sys.executable, "-m", "benchmarks.scale.actions"]
            runs.append(json.loads(subprocess.check_output(command, env=environment(data_dir))))
    yield "Action", *(f"{name}: {what}" for name in DATABASES for what in ("in all", "lock"))
    for action in runs[0]:
        yield action, *(f"{seconds:.2f} s" for run in runs for seconds in run[action])


def starting() -> Table:
    yield "", "CPU time", "Memory"
    with tempfile.TemporaryDirectory() as data_dir:
        options, manage = environment(data_dir), [sys.executable, str(ROOT / "manage.py")]
        subprocess.run([*manage, "migrate"], env=options, check=True, stdout=subprocess.DEVNULL)
        for command in ("version", "check"):
            usages = [usage_of([*manage, command], options) for _ in range(7)]
            seconds = min(usage.ru_utime + usage.ru_stime for usage in usages)
            yield f"`manage.py {command}`", f"{seconds:.2f} s", f"{usages[0].ru_maxrss >> 10} MB"
        serve = [*manage, "serve", "--workers", "2", "--bind", f"127.0.0.1:{(port := free_port())}"]
        log, ready = Path(data_dir, "log"), partial(listens, port)
        with Service(serve, log=log, ready=ready, env=options) as server:
            time.sleep(8)  # For the job worker to start.
            assert server.process
            memory = sum(map(proportional_kilobytes, [server.process.pid, *server.children()]))
            cost = f"{server.cpu_seconds():.2f} s", f"{memory >> 10} MB"
        yield "`serve`, until it rests: two web workers, their master and the job worker", *cost


def usage_of(command: list[str], options: dict[str, str]) -> resource.struct_rusage:
    with subprocess.Popen(command, env=options, stdout=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2]


def proportional_kilobytes(pid: int) -> int:
    """Its memory, with each shared page divided among those who share it."""
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])


TABLES = {"whole_event": lambda: list(whole_event()), "starting": lambda: list(starting())}
rewrite("speed.md", TABLES, needs_data=False)
