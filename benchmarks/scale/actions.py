"""Takes 10,000 projects through the API on one database. Prints each action's times as JSON."""

import gc
import json
import sys
import time
from typing import Any
from unittest import mock
from uuid import uuid4

import django

django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import override_settings  # noqa: E402
from django_tasks_db.models import DBTaskResult  # noqa: E402

from benchmarks.portal.made_up import CRITERIA, dogfood_file  # noqa: E402
from evenhand.imports.dogfood import import_event  # noqa: E402
from evenhand.ops.jobs import QueueWorker  # noqa: E402
from events.grants import sync_grants  # noqa: E402
from events.models import Prize, Role, User  # noqa: E402
from judging.scoresheets.dogfood import read_dogfood  # noqa: E402
from judging.services import planning  # noqa: E402
from tests.world import API, Api  # noqa: E402

ROUND = f"{API}/rounds/main"
times: dict[str, tuple[float, float]] = {}


def measure(name: str, method: str, path: str, data: object = None) -> None:
    """Record the seconds of a request and its jobs, and those of their longest transaction."""
    switches, set_autocommit = [0.0, 0.0], connection.set_autocommit

    def note(*arguments: Any, **options: Any) -> None:
        switches.append(time.perf_counter())
        set_autocommit(*arguments, **options)

    start, key = time.perf_counter(), {"Idempotency-Key": str(uuid4())}
    with mock.patch.object(connection, "set_autocommit", note):
        answer = client.generic(method, path, json.dumps(data), "application/json", headers=key)
        if answer.status_code >= 400:
            raise RuntimeError(answer.content)
        answer.getvalue()
        for job in DBTaskResult.objects.ready().filter(queue_name="default"):
            QueueWorker("default").run_task(job)
    longest = max(end - begin for begin, end in zip(switches[::2], switches[1::2], strict=True))
    times[name] = time.perf_counter() - start, longest


call_command("migrate", verbosity=0, stdout=sys.stderr)
event = import_event(read_dogfood(dogfood_file("hack", 10_000)), visibility="public").event
user = User.objects.create(email="organizer@example.org")
event.people.create(role=Role.ORGANIZER, name="Organizer", user=user)
event.prizes.create(name="Best", kind=Prize.Kind.OVERALL, places=3)
for track in event.tracks.all():
    event.prizes.create(name=track.name, kind=Prize.Kind.TRACK, track=track)
# Focus goes only to judges who have joined.
judges = list(event.people.filter(role=Role.JUDGE))
for judge in judges:
    judge.user = User.objects.create(email=judge.email)
event.people.bulk_update(judges, ["user"])
sync_grants(event)
with connection.cursor() as cursor:
    cursor.execute("ANALYZE")
gc.freeze()  # As in the server.
gc.set_threshold(20_000)

with override_settings(ALLOWED_HOSTS=["testserver"]):
    client = Api(user)
    criteria = [{"key": key, "label": key, "weight": n + 1} for n, key in enumerate(CRITERIA)]
    measure("Preview a rubric change", "POST", f"{ROUND}/rubric/preview", {"criteria": criteria})
    client.patch(ROUND, {"focus_budget": 5000})
    measure("Send a focus batch of 1,000", "POST", f"{ROUND}/focus")
    measure("Export an archive", "GET", f"{API}/export.zip")
    client.patch(ROUND, {"reviews_per_project": 7})
    measure("Preview the assignment", "GET", f"{ROUND}/assignments")
    measure("Assign 30,000 reviews", "POST", f"{ROUND}/assignments")
    event.rounds.get().reviews.filter(state="assigned").delete()
    with mock.patch.object(planning, "_version", side_effect=[1, 2, 2, 2]):
        measure("The same, if the round changes meanwhile", "POST", f"{ROUND}/assignments")
    event.rounds.get().reviews.filter(state="assigned").delete()
    measure("Rank", "POST", f"{ROUND}/runs")
    measure("Work out nine prizes, the first time", "GET", f"{API}/outcome")
    measure("The same again", "GET", f"{API}/outcome")
    measure("Settle their close calls", "POST", f"{API}/outcome/close-calls", {})
    measure("Publish", "POST", f"{API}/publish", {})
print(json.dumps(times))
