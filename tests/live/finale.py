"""Stores an event whose judging is over: an expo round, a final, three sponsors and a vote."""

import random

from django.utils import timezone

from events.access import Access
from events.models import Role
from judging.services.rounds import add_round, create_first_round
from tests.factories import EventFactory, PersonFactory, TrackFactory, make_project, make_review
from voting.models import Poll

EMAIL = "organizer@example.org"
EXPO = {"kite": 5, "buoy": 4.3, "umbra": 3.6, "loaf": 3.6, "mend": 2.4, "raft": 2}
EXPO |= dict.fromkeys(["silt", "reef", "moss", "fern", "dune", "gale", "pier", "wren"], 1.6)
FINAL = {"kite": 3, "buoy": 5}
SPONSORS = {"Best use of maps": "kite loaf raft", "Greenest": "mend moss", "Best hardware": "pier"}


def store():
    event = EventFactory(slug="finale", name="Finale", results_detail="leaders", has_vote=True)
    track, expo = TrackFactory(event=event, external_id="open"), create_first_round(event)
    PersonFactory(event=event, role=Role.ORGANIZER, user__email=EMAIL)
    projects = {id: make_project(track, id) for id in EXPO}
    for name in ["First", "Second", "Third"]:
        event.prizes.create(external_id=name.lower(), name=name)
    for name, entrants in SPONSORS.items():
        prize = event.prizes.create(name=name, kind="opt_in", decided_by="panel")
        prize.projects.set(projects[id] for id in entrants.split())
    event.prizes.create(name="People's choice", kind="community")
    Poll.objects.create(event=event, mode="link", closes_at=timezone.now())
    for id, votes in {"raft": 30, "kite": 8}.items():
        for _ballot in range(votes):
            event.ballots.create(choices={id: 1})
    values = {"name": "Final", "scope": "shortlist", "shortlist": [*FINAL], "prizes": ["first"]}
    judges = [PersonFactory(event=event, role=Role.JUDGE, tracks=[track]) for _ in range(6)]
    final = add_round(Access.for_operator(event), values=values | {"all_judges": True})
    chance = random.Random(1)
    for round, quality in [(expo, EXPO), (final, FINAL)]:
        for id, level in quality.items():
            for judge in judges:
                marks = [min(5, int(level + chance.random())) for _ in range(3)]
                make_review(round, judge, projects[id], marks, feedback=f"A word on {id}.")
