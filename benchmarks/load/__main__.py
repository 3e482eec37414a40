"""Loads and drills against a real `serve`, each in a throwaway installation on loopback.

    python -m benchmarks.load mixed|rush|neighbours|faults|instances [--database postgresql] [...]

Each prints its figures, and exits with 1 if a write was lost or doubled, or an answer was wrong.
"""

import argparse
import importlib
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

from benchmarks.load.installation import Installation

SCENARIOS = {
    "mixed": (
        "signed-in judges and voters",
        {"clients": 122, "seconds": 60, "projects": 1000, "reads": 88},
    ),
    "rush": (
        "every team submits, with a screenshot or photos",
        {"teams": 1000, "seconds": 60, "photos": 0},
    ),
    "neighbours": (
        "costly requests beside a steady judge",
        {"projects": 10_000, "teams": 40, "people": 300, "seconds": 10},
    ),
    "faults": ("kills, a full disk and no mail server, under writes", {"kills": 50}),
    "instances": ("two instances behind nginx with S3, and one is lost", {"seconds": 20}),
}
# These mount a small disk or use fixed ports, in namespaces of their own. That needs root.
ISOLATED = {"faults", "instances"}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    scenarios = parser.add_subparsers(dest="scenario", required=True)
    for name, (purpose, sizes) in SCENARIOS.items():
        scenario = scenarios.add_parser(name, help=purpose)
        databases = ["postgresql"] if name == "instances" else ["sqlite", "postgresql"]
        scenario.add_argument("--database", choices=databases, default=databases[0])
        scenario.add_argument("--workers", type=int, default=2, help="web processes")
        for size, default in sizes.items():
            scenario.add_argument(f"--{size}", type=int, default=default)
    return parser.parse_args()


options = vars(arguments())
name = options.pop("scenario")
if name in ISOLATED:
    if not os.environ.get("LOAD_IS_ISOLATED"):
        command = ["unshare", "--mount", "--net", sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, os.environ | {"LOAD_IS_ISOLATED": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that everything is stopped.
with ExitStack() as stack:
    site = Installation(
        stack,
        postgresql=options.pop("database") == "postgresql",
        workers=options.pop("workers"),
        small_disk=name == "faults",
        bucket=name == "instances",
    )
    # Only now, because scenarios import models, and those need the installation's settings.
    scenario = importlib.import_module(f"benchmarks.load.{name}")
    try:
        failures = scenario.run(site, **options)
    except (RuntimeError, TimeoutError) as error:
        failures = [str(error)]
    if failures:
        sys.exit("\n".join(["The log ends:", *site.log_lines()[-40:], "", *failures]))
