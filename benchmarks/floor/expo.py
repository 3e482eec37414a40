"""Judges who take turns at their phones, against one real server."""

import json
import random
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count, cycle
from typing import Any

from django.core.management import call_command
from django.test import override_settings
from django_tasks_db.models import DBTaskResult

from benchmarks.portal import floor
from benchmarks.portal.made_up import CRITERIA, dogfood_file
from benchmarks.portal.serving import Caller, serving
from benchmarks.portal.stages import sound
from benchmarks.portal.stopwatch import Stopwatch
from evenhand.imports.dogfood import import_event
from events.access import Access
from judging.floor.badges import token_of
from judging.floor.services.badges import issue_badges
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.pairwise.guide import refresh_guide
from judging.scoresheets.dogfood import read_dogfood
from judging.services.rounds import add_round
from tests.factories import UserFactory

# Long enough to take in the renewals of the floor plan, which a median would leave out.
BATCHES, TAPS_IN_A_BATCH = 20, 100
KEYS, CHANCE = count(), random.Random(0)


class Phone:
    def __init__(self, caller: Caller, path: str, token: str) -> None:
        self.post = partial(caller.send, "POST", path, Authorization=f"Badge {token}")
        self.told = json.loads(sound(self.post()).body)

    def tap(self) -> None:
        here, previous = self.told["route"][0]["project"], self.told["previous"]
        said: dict[str, Any] = {"kind": "seen"}
        if not self.told["pairwise"]:
            said = {"kind": "score", "marks": {key: CHANCE.randint(1, 5) for key in CRITERIA}}
        elif previous:
            pair = [here, previous["project"]]
            said = {"kind": "compare", "previous": pair[1], "winner": max(pair)}
        tap = {"key": f"k{next(KEYS)}", "project": here, "age": 0, **said}
        self.told = json.loads(sound(self.post({"taps": [tap]})).body)
        if self.told["receipts"][0]["status"] != "counted" or not self.told["route"]:
            raise RuntimeError(self.told)


def time_expo(projects: int) -> dict[str, float | None]:
    call_command("migrate", verbosity=0, stdout=sys.stderr)
    floor.create_table()
    event = import_event(read_dogfood(dogfood_file("expo", projects))).event
    operator, admin = Access.for_operator(event), UserFactory(is_superuser=True)
    number_tables(operator, zones=["North", "East", "South", "West"])
    issue_badges(operator)
    tokens = [token_of(badge) for badge in event.badges.all()]
    with serving("portal") as port, serving("floor") as floor_port:
        caller = Caller(port, admin)
        with override_settings(AUTHENTICATION_BACKENDS=floor.SETTINGS["AUTHENTICATION_BACKENDS"]):
            bare = Caller(floor_port, admin)
        caller.send("GET", "/")  # The server has started once it answers.
        watch = Stopwatch(
            read_floor=lambda: sound(bare.send("GET", "/")),
            write_floor=lambda: sound(bare.send("POST", "/write")),
            only="",
        )
        for mode, looks in [("pairwise", 2), ("rubric", 5)]:
            values = {"name": mode, "mode": mode, "reviews_per_project": looks}
            round = add_round(operator, values=values)
            set_on_floor(operator, round_id=round.external_id, on=True)
            path = f"/api/v1/events/expo/rounds/{round.external_id}/floor/walk"
            phones = cycle([Phone(caller, path, token) for token in tokens])
            for _token in tokens:
                next(phones).tap()
            spent = bare_spent = 0.0
            for _batch in range(BATCHES):
                spent += watch.seconds(partial(_take_turns, phones, round.pk), 1)
                bare_spent += TAPS_IN_A_BATCH * watch.seconds(watch.floors[True], 25)
            watch.costs[f"{mode}: a tap and the next tables"] = spent / bare_spent
            page = f"/admin/event/expo/rounds/{round.external_id}/floor/"
            for name, path in {"the live view": page, "50 score sheets": f"{page}sheets/"}.items():
                watch.record(f"{mode}: {name}", partial(_read, caller, path))
    return watch.costs


def _read(caller: Caller, path: str) -> None:
    sound(caller.send("GET", path))


def _take_turns(phones: Iterator[Phone], round: int) -> None:
    for _turn in range(TAPS_IN_A_BATCH):
        next(phones).tap()
    if DBTaskResult.objects.all().delete()[0]:  # The job worker's part, which is counted too.
        refresh_guide.call(round)
