"""What issuing certificates and verifying results cost, in CPU seconds, on a throwaway database.

python -m benchmarks.certificates [PROJECTS ...]
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import django

os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": ""}
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db.models import F  # noqa: E402

from benchmarks.portal.made_up import dogfood_file  # noqa: E402
from evenhand.certificates import bundles, issuing, selectors  # noqa: E402
from evenhand.imports.dogfood import import_event  # noqa: E402
from evenhand.results.services.publishing import publish_round  # noqa: E402
from events.access import Access  # noqa: E402
from judging.scoresheets.dogfood import read_dogfood  # noqa: E402
from judging.services.runs import compute_run, rank_round  # noqa: E402


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def measure(projects: int) -> str:
    event = import_event(read_dogfood(dogfood_file(f"size-{projects}", projects))).event
    event.people.update(name=F("email"))
    access = Access.for_operator(event)
    run = rank_round(access, round_id="main")
    compute_run.call(run.pk)
    publication = publish_round(access, round_id="main", number=run.number)

    issuance, request = timed(partial(issuing.issue_certificates, access))
    batches = [request]
    while not issuance.finished_at:
        issuance, seconds = timed(partial(issuing.issue_batch, event))
        batches.append(seconds)
    bundle, bundling = timed(lambda: json.dumps(selectors.bundle(access, publication)).encode())
    audit, auditing = timed(partial(bundles.verify_bundle, bundle))
    return (
        f"| {projects:,} | {issuance.issued:,} | {request:.2f} | {max(batches):.2f} "
        f"| {sum(batches):.1f} | {len(bundle) / 2**20:.1f} | {bundling:.2f} | {auditing:.1f} "
        f"| {audit.largest_difference:.0e} |"
    )


call_command("migrate", verbosity=0, stdout=sys.stderr)
print(
    "| Projects | Certificates | The request | Longest batch | All batches | Bundle, MB "
    "| Making it | Verifying it | Largest difference in a score |\n" + "|---:" * 9 + "|"
)
for size in map(int, sys.argv[1:] or [1000, 10_000]):
    print(measure(size))
