"""What every page, API operation and command costs, in floors, worst first.

    python -m benchmarks.portal [--projects N ...] [--databases NAME ...] [--only WORD]

Each size runs on each database in a throwaway installation. It needs Linux, for CPU clocks.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
DATABASES = {"SQLite": [], "PostgreSQL": [str(ROOT / ".ci" / "with-postgres")]}
REQUEST = re.compile(r"[A-Z]+ \S+")

Costs = dict[str, float | None]


def measure(database: str, projects: int, only: str) -> Costs:
    with tempfile.TemporaryDirectory() as data_dir:
        environment = os.environ | {
            "DATABASE_URL": "",
            "DJANGO_SETTINGS_MODULE": "benchmarks.portal.settings",
            "EVENHAND_DATA_DIR": data_dir,
        }
        one_run = [sys.executable, "-m", "benchmarks.portal.run", str(projects), only]
        printed = subprocess.check_output(
            [*DATABASES[database], *one_run], env=environment, cwd=ROOT
        )
    costs: Costs = json.loads(printed)
    return costs


def print_table(runs: dict[str, Costs]) -> None:
    names = {name: None for costs in runs.values() for name in costs}
    worst = {name: max(costs.get(name) or 0 for costs in runs.values()) for name in names}
    print("| In floors | " + " | ".join(runs) + " |\n|---|" + "---:|" * len(runs))
    for name in sorted(filter(worst.get, names), key=lambda name: -worst[name]):
        cells = [f"{cost:,.1f}" if (cost := costs.get(name)) else "" for costs in runs.values()]
        print(f"| {name} | " + " | ".join(cells) + " |")
    print()
    for run, costs in runs.items():
        requests = [cost for name, cost in costs.items() if cost and REQUEST.fullmatch(name)]
        within = ", ".join(f"{sum(c <= most for c in requests)} within {most}" for most in (3, 10))
        print(f"{run}: {len(requests)} requests, median {median(requests or [0]):.1f}, {within}.")
    if refused := [name for name in names if not worst[name]]:
        print(f"\nNot timed, as the request that was sent is refused: {'; '.join(refused)}.")


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--projects", type=int, nargs="+", default=[1000, 10_000])
parser.add_argument("--databases", nargs="+", choices=DATABASES, default=list(DATABASES))
parser.add_argument("--only", default="", help="only the rows whose name matches this pattern")
options = parser.parse_args()
print_table(
    {
        f"{database}, {projects:,}": measure(database, projects, options.only)
        for database in options.databases
        for projects in options.projects
    }
)
