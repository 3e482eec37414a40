"""An event in judging, taken through to its results with writes that really commit."""

import subprocess
import sys
from collections.abc import Mapping
from functools import partial
from itertools import count
from pathlib import Path

from django.db import connection
from django.db.models import Value
from django.db.models.functions import Replace

from benchmarks.portal.made_up import CRITERIA, description, dogfood_file
from benchmarks.portal.serving import Answer, Caller
from benchmarks.portal.stopwatch import Stopwatch
from evenhand.imports.dogfood import import_event
from events.grants import sync_grants
from judging.scoresheets.dogfood import read_dogfood
from tests.factories import make_review
from tests.world import API, World

PAGE, ADMIN = "/events/hack", "/admin/event/hack/rounds/main"
QUEUE = 24  # A judge's share, some of it for the warm-up.


def crowded_world(projects: int) -> World:
    file = read_dogfood(dogfood_file("hack", projects))
    texts = {f"p{number}": {"description": description(number)} for number in range(projects)}
    world = World(import_event(file, more_content=texts, visibility="public").event)
    world.judge.tracks.add(*world.event.tracks.exclude(pk=world.sea.pk))
    # In this crowd the cast's own domain would be rare, and so look like a conflict of interest.
    world.event.people.update(email=Replace("email", Value("people.example"), Value("example.org")))
    sync_grants(world.event)
    for project in world.event.projects.order_by("pk")[:QUEUE]:
        make_review(world.round, world.judge, project)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # As PostgreSQL, or on SQLite the job worker, would by now.
    return world


def sound(answer: Answer) -> Answer:
    if answer.status >= 400:
        raise RuntimeError(answer)
    return answer


def time_stages(world: World, callers: Mapping[str, Caller], watch: Stopwatch) -> None:
    def call(role: str, method: str, path: str, data: object = None, **headers: str) -> Answer:
        return sound(callers[role].send(method, path, data, **headers))

    def read(name: str, role: str, path: str) -> None:
        """`{}` in the path is another project's number each time."""
        numbers = count()
        watch.record(name, lambda: call(role, "GET", path.format(next(numbers))), most=15)

    def review_and_go_on() -> None:
        marks = {f"marks.{key}": 3 for key in CRITERIA}
        following = call("judge", "POST", queue[-1], {"project_version": 1, **marks}).location
        call("judge", "GET", following)
        queue.append(following)

    def dashboard_after_a_review() -> None:
        call("organizer", "GET", f"{ADMIN}/", forget="yes")

    read("★ API list of 50", "judge", f"{API}/projects")
    read("★ Project page, signed in", "judge", PAGE + "/projects/p3{}/")
    read("★ Project page, visitor", "visitor", PAGE + "/projects/p6{}/")
    read("★ Review form", "judge", PAGE + "/judge/main/p{}/")
    queue = [f"{PAGE}/judge/main/p0/"]
    watch.record("★ Save a review and get the next", review_and_go_on, writes=True, most=15)
    read("★ Organizer's dashboard", "organizer", f"{ADMIN}/")
    watch.record("★ Organizer's dashboard, after a change", dashboard_after_a_review)
    read("★ All reviews as CSV", "organizer", f"{API}/scores.csv")
    read("★ Gallery, visitor", "visitor", f"{PAGE}/projects/")
    read("Gallery search, visitor", "visitor", PAGE + "/projects/?q=harbour+{}")


def time_commands(watch: Stopwatch, data: Path, projects: int) -> None:
    """Each includes the start of Python and Django."""
    file = data / "event.json"
    file.write_bytes(dogfood_file("another", projects))
    for arguments in [
        ["rank", file],
        ["plan_event", "--projects", projects, "--judges", projects // 5],
        ["import_event", file],
        ["export_event", "hack", "--output", data / "event.zip"],
        ["verify_audit", "--event", "hack"],
        ["backup", data / "backup.zip"],
    ]:
        command = [sys.executable, "-m", "evenhand", *map(str, arguments)]
        run = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
        watch.record(f"command: {arguments[0]}", run, most=1)
