"""What exporting and restoring cost as an event grows, from SQLite into either database.

    python -m benchmarks.archives [PROJECTS ...]

Each event has four reviews for every project, an audit entry for each, and published results.
Every restored event is exported again, and has to give the same bytes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

ROOT = Path(__file__).resolve().parents[1]
DATABASES = {"SQLite": [], "PostgreSQL": [str(ROOT / ".ci" / "with-postgres")]}


def make_event(projects: int) -> None:
    from audit.services import open_log
    from benchmarks.portal.made_up import dogfood_file
    from evenhand.imports.dogfood import import_event
    from evenhand.results.services.publishing import publish_round
    from events.access import Access
    from judging.actions import REVIEW_SUBMITTED
    from judging.scoresheets.dogfood import read_dogfood
    from judging.services.runs import compute_run, rank_round

    file = read_dogfood(dogfood_file("made-up", projects))
    operator = Access.for_operator(import_event(file).event)
    with open_log(operator.event.chain, actor=operator.actor) as log:
        for score in file.scores:
            log.record(REVIEW_SUBMITTED, round="main", project=score.project, marks=score.criteria)
    run = rank_round(operator, round_id="main")
    compute_run.call(run.pk)
    publish_round(operator, round_id="main", number=run.number)


def one_installation(projects: int, archive: Path) -> dict[str, float]:
    """Makes the archive if there is none yet, or else restores it. Times are CPU seconds."""
    django.setup()
    call_command("migrate", verbosity=0, stdout=sys.stderr)
    call_command("check", stdout=sys.stderr)  # Imports everything before the clock starts.
    from evenhand.archives.restoring import restore_event

    again = archive.with_suffix(".again")
    if not archive.exists():
        make_event(projects)
        call_command("export_event", "made-up", output=archive, stdout=sys.stderr)
        return {}
    start = cpu_seconds()
    with archive.open("rb") as file:
        rows = sum(restore_event(file).counts.values())
    restored = cpu_seconds()
    call_command("export_event", "made-up", output=again, stdout=sys.stderr)
    exported = cpu_seconds()
    if again.read_bytes() != archive.read_bytes():
        raise SystemExit("The restored event exports differently.")
    return {
        "rows": rows,
        "MB": archive.stat().st_size / 2**20,
        "export": exported - restored,
        "restore": restored - start,
    }


def cpu_seconds() -> float:
    """This process's, and its PostgreSQL connection's. That needs Linux."""
    if connection.vendor == "sqlite":
        return time.process_time()
    backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return time.process_time() + int(backend.read_text().split()[0]) / 1e9


def measure(database: str, projects: int, archive: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as data_dir:
        environment = os.environ | {
            "DATABASE_URL": "",
            "DJANGO_SETTINGS_MODULE": "evenhand.settings",
            "EVENHAND_DATA_DIR": data_dir,
        }
        one = [sys.executable, "-m", "benchmarks.archives", "--one", str(projects), str(archive)]
        printed = subprocess.check_output([*DATABASES[database], *one], env=environment, cwd=ROOT)
    figures: dict[str, float] = json.loads(printed)
    return figures


if sys.argv[1:2] == ["--one"]:
    print(json.dumps(one_installation(int(sys.argv[2]), Path(sys.argv[3]))))
else:
    for size in map(int, sys.argv[1:] or [1000, 10_000]):
        with tempfile.TemporaryDirectory() as folder:
            measure("SQLite", size, Path(folder, "event.zip"))
            for name in DATABASES:
                found = measure(name, size, Path(folder, "event.zip"))
                print(name, f"{size:,}", *(f"{k}: {v:,.2f}" for k, v in found.items()), sep=" | ")
