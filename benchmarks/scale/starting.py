"""What commands and a server at rest cost, beside those of a pretalx in `PRETALX_VENV`."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from benchmarks.load.processes import Service, free_port, listens

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"
ROWS = [
    "A command of its own: `verify_audit`, and pretalx's `runperiodic`",
    "`version`",
    "`check`, which loads every view",
    "A server at rest: two web workers, their master, and a worker for jobs",
]
# Both run from compiled files, as an installation does.
COMPILED = {"PYTHONDONTWRITEBYTECODE": ""}

Command = Sequence[object]


def variables(data_dir: str) -> dict[str, str]:
    own = {"DJANGO_SETTINGS_MODULE": "evenhand.settings", "EVENHAND_DATA_DIR": data_dir}
    return own | COMPILED | {"DATABASE_URL": ""}


def starting() -> Iterator[Sequence[object]]:
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        columns = {"Evenhand": list(evenhand(ours))}
        if venv := os.environ.get("PRETALX_VENV"):
            columns["pretalx"] = list(pretalx(theirs, Path(venv, "bin")))
    yield "CPU time and memory", *columns
    yield from zip(ROWS, *columns.values(), strict=True)


def evenhand(data_dir: str) -> Iterator[str]:
    environment, manage = os.environ | variables(data_dir), [sys.executable, str(MANAGE)]
    yield from commands(manage, "verify_audit", environment)
    serve = [*manage, "serve", "--workers", 2, "--bind", f"127.0.0.1:{(port := free_port())}"]
    yield at_rest([serve], port, "/healthz", environment, data_dir)


def pretalx(data_dir: str, programs: Path) -> Iterator[str]:
    environment = os.environ | COMPILED | {"PRETALX_DATA_DIR": data_dir}
    yield from commands([str(programs / "python"), "-m", "pretalx"], "runperiodic", environment)
    bind = f"127.0.0.1:{(port := free_port())}"
    web = [programs / "gunicorn", "pretalx.wsgi", "--workers", 2, "--bind", bind]
    jobs = [programs / "celery", "-A", "pretalx.celery_app", "worker", "--pool", "solo"]
    # It also needs a broker, such as Redis, which is not counted.
    broker = {"PRETALX_CELERY_BROKER": "memory://", "PRETALX_CELERY_BACKEND": "cache+memory://"}
    yield at_rest([web, jobs], port, "/robots.txt", environment | broker, data_dir)


def commands(manage: list[str], own: str, environment: dict[str, str]) -> Iterator[str]:
    usage_of([*manage, "migrate"], environment)
    for name in (own, "version", "check"):
        usages = [usage_of([*manage, name], environment) for _ in range(7)]
        yield cost(min(usage.ru_utime + usage.ru_stime for usage in usages), usages[0].ru_maxrss)


def at_rest(
    servers: list[Command], port: int, path: str, environment: dict[str, str], data_dir: str
) -> str:
    """Measure once every web worker has answered, since pretalx's load their views only then."""
    options = {"log": Path(data_dir, "log"), "ready": partial(listens, port), "env": environment}
    with ExitStack() as stack:
        services = [stack.enter_context(Service(command, **options)) for command in servers]
        time.sleep(8)  # For the worker for jobs to start.
        with ThreadPoolExecutor(8) as visitors:
            for answer in visitors.map(urlopen, [f"http://localhost:{port}{path}"] * 16):
                answer.close()
        pids = [pid for each in services for pid in [each.process.pid, *each.children()]]
        seconds = sum(service.cpu_seconds() for service in services)
        return cost(seconds, sum(map(proportional_kilobytes, pids)))


def cost(seconds: float, kilobytes: int) -> str:
    return f"{seconds:.2f} s, {kilobytes >> 10} MB"


def usage_of(command: list[str], environment: dict[str, str]) -> resource.struct_rusage:
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage


def proportional_kilobytes(pid: int) -> int:
    """Its memory, with each shared page divided among those who share it."""
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])
