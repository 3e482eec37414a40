"""CPU seconds to import files of two sizes: `python -m benchmarks.imports [PROJECTS]`."""

import csv
import io
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.portal.made_up import CRITERIA, dogfood_file

DEVPOST_HEADINGS = (
    "Project Title,Submission Url,About The Project,Try it out Links,Track,Table Number,"
    "Opt-In Prizes,Submitter First Name,Submitter Last Name,Submitter Email,"
    "Team Member 1 First Name,Team Member 1 Last Name,Team Member 1 Email,..."
)


def as_csv(headings: str, rows: list[list[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([headings.split(","), *rows])
    return out.getvalue().encode()


def sheets(dogfood: bytes) -> tuple[bytes, bytes]:
    """The same event as a Devpost export and a sheet of its scores."""
    event = json.loads(dogfood)
    projects = [
        [
            *(entry["title"], f"https://made-up.devpost.example/submissions/{table}-entry"),
            *(entry["summary"] * 10, entry["repo_url"], entry["track"], table),
            f"Best of Kind {table % 7}",
            *(cell for email in team["members"] for cell in ("Made", "Up", email)),
        ]
        for table, (entry, team) in enumerate(zip(event["projects"], event["teams"], strict=True))
    ]
    scores = [
        [f"{score['judge']}@example.org", score["project"][1:], *score["criteria"].values()]
        for score in event["scores"]
    ]
    return as_csv(DEVPOST_HEADINGS, projects), as_csv(f"Judge,Table,{','.join(CRITERIA)}", scores)


class LockWatch:
    """Notes the CPU time at the first and last query of the last transaction."""

    first = last = 0.0
    was_inside = False

    def __call__(self, execute: Callable[..., object], *query: object) -> object:
        if connection.in_atomic_block and not self.was_inside:
            self.first = time.process_time()
        self.was_inside, result = connection.in_atomic_block, execute(*query)
        if self.was_inside:
            self.last = time.process_time()
        return result


def timings(folder: Path, size: int) -> dict[str, tuple[float, float]]:
    dogfood = dogfood_file(f"whole-{size}", size)
    devpost, scores = sheets(dogfood)
    into, seconds = [f"--event=parts-{size}"], {}
    for name, data, options in [
        ("A DOGFOOD file", dogfood, []),
        ("A Devpost export", devpost, into),
        ("The export again, unchanged", devpost, into),
        ("A score sheet", scores, into),
    ]:
        (path := folder / "file").write_bytes(data)
        start = time.process_time()
        with connection.execute_wrapper(watch := LockWatch()):
            call_command("import_event", path, *options, "--format=json", stdout=io.StringIO())
        seconds[name] = (time.process_time() - start, watch.last - watch.first)
    return seconds


def main(large: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(EVENHAND_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="evenhand.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        _warm_up, small, big = (timings(Path(folder), n) for n in (10, large // 10, large))
    print(f"| File | {large // 10:,} projects | {large:,} projects | Ratio | Under the lock |")
    print("|---|---|---|---|---|")
    for name, (few, _locked) in small.items():
        many, locked = big[name]
        print(f"| {name} | {few:.1f} | {many:.1f} | {many / few:.1f} | {locked:.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
