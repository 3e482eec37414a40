"""Signed-in judges and voters, each asking again as soon as they have their answer."""

import asyncio
import random
import time
from collections.abc import Coroutine
from datetime import timedelta
from itertools import count
from typing import Any

from django.utils import timezone

from benchmarks.load import crowd, ledger
from benchmarks.load.browser import Browser, Door
from benchmarks.load.installation import Installation
from benchmarks.portal.made_up import CRITERIA
from events.access import Access
from events.models import Role
from voting.services.polls import set_up_poll

EVENT = "/events/mixed"
WARM_UP_SECONDS = 3
VOTES = 3


class Hall:
    def __init__(self, door: Door, projects: int, reads: float) -> None:
        self.door, self.projects, self.reads, self.closing = door, projects, reads, False
        self.reviews: list[str] = []
        self.ballots: list[list[str]] = []

    async def judge(self, session: str, queue: list[str]) -> None:
        browser, chance = Browser(self.door, session), random.Random(queue[0])
        while not self.closing:
            project = chance.choice(queue)
            form = f"{EVENT}/judge/main/{project}/"
            if chance.random() < self.reads:
                pages = [form, form, f"{EVENT}/judge/", f"{EVENT}/projects/{project}/"]
                await browser.send("GET", chance.choice(pages))
                continue
            comment = f"{session[:8]}-{len(self.reviews)}"
            marks = {f"marks.{key}": chance.randint(1, 5) for key in CRITERIA}
            answer = await browser.post(form, {"project_version": 1, "comment": comment, **marks})
            if answer.status == 302:
                self.reviews.append(comment)
        browser.close()

    async def voter(self, session: str, seed: int) -> None:
        browser, chance, chosen = Browser(self.door, session), random.Random(seed), list[str]()
        self.ballots.append(chosen)
        while not self.closing:
            project, page = f"p{chance.randrange(self.projects)}", chance.randint(1, 3)
            if chance.random() < self.reads:
                pages = [f"vote/?page={page}", f"projects/?page={page}", f"projects/{project}/", ""]
                await browser.send("GET", f"{EVENT}/{chance.choice(pages)}")
                continue
            if len(chosen) == VOTES:
                project = chosen[0]
            adding = project not in chosen
            change = {"set": f"{project} {adding:d}"}
            if (await browser.post(f"{EVENT}/vote/", change, "Ballot-Parts: 1\r\n")).status == 200:
                (chosen.append if adding else chosen.remove)(project)
        browser.close()

    async def measure(self, clients: list[Coroutine[Any, Any, None]], seconds: int) -> float:
        """Returns the requests a second."""
        everybody, tally = asyncio.gather(*clients), self.door.tally
        await asyncio.sleep(WARM_UP_SECONDS)
        tally.reads.clear()
        tally.writes.clear()
        start = time.monotonic()
        await asyncio.sleep(seconds)
        self.closing = True
        await everybody
        return (len(tally.reads) + len(tally.writes)) / (time.monotonic() - start)


def run(site: Installation, *, clients: int, seconds: int, projects: int, reads: int) -> list[str]:
    """`reads` is in percent."""
    event = crowd.judged_event("mixed", projects)
    rules = {"mode": "account", "budget": VOTES, "closes_at": timezone.now() + timedelta(days=1)}
    set_up_poll(Access.for_operator(event), changes=rules)
    busy = event.people.filter(role=Role.JUDGE, reviews__isnull=False).distinct()
    judges = list(busy.order_by("pk")[: clients // 2])
    queues = [list(j.reviews.values_list("project__external_id", flat=True)) for j in judges]
    sessions = crowd.take_places(event, judges)
    voters = [crowd.signed_in(f"voter-{number}")[1] for number in range(clients - len(judges))]
    crowd.settle()
    portal = site.serve()

    hall = Hall(Door(site.port), projects, reads / 100)
    people = [*map(hall.judge, sessions, queues), *map(hall.voter, voters, count())]
    own, theirs = time.process_time(), site.cpu_seconds(portal)
    rate = asyncio.run(hall.measure(people, seconds))
    own, theirs = time.process_time() - own, site.cpu_seconds(portal) - theirs
    answered = hall.door.tally.statuses.total()
    print(f"{len(judges)} judges and {len(voters)} voters on {projects:,} projects, {seconds} s.")
    print(f"{rate:,.0f} requests a second.\n{hall.door.tally.waits()}")
    print(
        f"CPU time for a request: {theirs / answered * 1000:.1f} ms in the servers, "
        f"{own / answered * 1000:.2f} ms in these clients."
    )
    faults = hall.door.tally.besides(200, 302) + ledger.review_faults(hall.reviews)
    stored = sorted(sorted(choices) for choices in event.ballots.values_list("choices", flat=True))
    if list(filter(None, stored)) != sorted(map(sorted, filter(None, hall.ballots))):
        faults.append("The ballots are not those that were acknowledged.")
    return faults + ledger.chain_faults()
