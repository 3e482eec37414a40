"""How much stuffing a vote refuses or flags, and how many honest ballots.

    python -m benchmarks.voting [--seeds N] [--first-seed N] [--only STUDY ...]

It runs in a throwaway installation, and prints the tables of docs/measurements.md.
"""

import argparse
import os
import tempfile

import django
from django.core.management import call_command

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--seeds", type=int, default=10)
parser.add_argument("--only", nargs="+", default=["modes", "variations", "venue"])
parser.add_argument("--first-seed", type=int, default=1000)  # Lower ones shaped the rules.
options = parser.parse_args()
seeds = range(options.first_seed, options.first_seed + options.seeds)
with tempfile.TemporaryDirectory() as data_dir:
    os.environ["DJANGO_SETTINGS_MODULE"] = "evenhand.settings"
    os.environ |= {"EVENHAND_DATA_DIR": data_dir, "DATABASE_URL": ""}
    django.setup()
    from benchmarks.voting.figures import STUDIES

    call_command("migrate", verbosity=0)
    for name in options.only:
        print(STUDIES[name](seeds), flush=True)
