"""Each costly thing in turn, and then all at once, beside a judge, teams and a health check."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import count
from math import ceil

from benchmarks.load import costly, crowd, ledger
from benchmarks.load.browser import Browser, Door
from benchmarks.load.installation import Installation
from benchmarks.load.processes import Service, take_peak_megabytes
from benchmarks.portal.made_up import CRITERIA
from events.access import Access
from events.grants import sync_grants
from events.models import Event, Person, Prize, Role
from judging.services.assignments import assign_by_hand
from judging.services.rounds import add_round

MAX_SECONDS, MAX_MEGABYTES = 1, 500
TEAMS, QUEUE = 100, 8

Action = Callable[[], Awaitable[object]]


class Steady:
    """Those who must not be kept waiting. They ask on time, even if an answer is still due."""

    def __init__(self, door: Door, large: Event) -> None:
        self.door, self.numbers = door, count()
        self.reviews, self.entries = list[str](), list[str]()
        # A round of their own, which stays open while the main one is ranked and published.
        access, self.projects = Access.for_operator(large), [f"p{n}" for n in range(10, 10 + QUEUE)]
        judge = Person.objects.create(event=large, role=Role.JUDGE, name="Steady")
        [self.session] = crowd.take_places(large, [judge])
        side = {"name": "Side", "scope": "shortlist", "shortlist": self.projects}
        self.round = add_round(access, values=side | {"judges": [judge.external_id]}).external_id
        pairs = [(judge.external_id, project) for project in self.projects]
        assign_by_hand(access, round_id=self.round, pairs=pairs)
        self.open, self.captains = crowd.open_event("open", TEAMS)
        self.picture = crowd.screenshot(0)

    async def beside(self, action: Action) -> list[list[float]]:
        """Return the seconds that saves, receipts and health checks took while the action ran."""
        running = asyncio.ensure_future(action())

        async def timed(ask: Action) -> float:
            start = time.monotonic()
            await ask()
            return time.monotonic() - start

        async def repeat(ask: Action, every: float) -> list[float]:
            asked = []
            while not running.done():
                asked.append(asyncio.create_task(timed(ask)))
                await asyncio.wait([running], timeout=every)
            return sorted(await asyncio.gather(*asked))

        paces = {self._save: 0.25, self._submit: 1, self._check_health: 0.5}
        waits = await asyncio.gather(*map(repeat, paces, paces.values()))
        await running
        return waits

    def faults(self) -> list[str]:
        return [
            *self.door.tally.besides(200, 302),
            *ledger.review_faults(self.reviews),
            *ledger.entry_faults(self.open, self.entries),
        ]

    async def _save(self) -> None:
        browser, number = Browser(self.door, self.session), next(self.numbers)
        marks = {f"marks.{key}": number % 5 + 1 for key in CRITERIA}
        form = {"project_version": 1, "comment": f"Save {number}", **marks}
        path = f"/events/large/judge/{self.round}/{self.projects[number % QUEUE]}/"
        if (await browser.post(path, form)).status == 302:
            self.reviews.append(f"Save {number}")
        browser.close()

    async def _submit(self) -> None:
        """As the page does it: send the form, and show the receipt."""
        team, session = next(iter(self.captains.items()))
        self.captains[team] = self.captains.pop(team)  # To the back of the line.
        browser, title = Browser(self.door, session), f"Entry {next(self.numbers)}"
        form = {"action": "submit", "editor": team, "title": title}
        answer = await browser.upload("/events/open/entry/", form, thumbnail=[self.picture])
        if answer.status == 302:
            self.entries.append(title)
            await browser.send("GET", answer.location)
        browser.close()

    async def _check_health(self) -> None:
        await (browser := Browser(self.door, "")).send("GET", "/healthz")
        browser.close()


def run(site: Installation, *, projects: int, teams: int, people: int, seconds: int) -> list[str]:
    large, door = crowd.judged_event("large", projects, costly.TEXTS), Door(site.port)
    Prize.objects.create(event=large, name="Grand prize")
    public = costly.Public(door, teams=teams, people=people, seconds=seconds)
    organizer = costly.Organizer(door, large, projects=projects, seconds=seconds)
    steady = Steady(Door(site.port), large)
    sync_grants(large)
    crowd.settle()
    portal = site.serve()
    others: list[Action] = [
        *(public.hostile_text, public.hostile_pictures, public.phone_photos, public.signing_in),
        organizer.slow_downloads,
    ]

    async def nothing() -> None:
        await asyncio.sleep(seconds)

    async def organize() -> None:
        for action in organizer.actions():
            await action()

    async def all_together() -> None:
        await asyncio.gather(organize(), *(action() for action in others))

    actions = [nothing, *others, *organizer.actions(), all_together]
    faults = asyncio.run(_measure(portal, steady, actions))
    return (
        faults
        + door.tally.besides(200, 201, 202, 204, 302, 400, 409)
        + steady.faults()
        + ledger.chain_faults()
    )


async def _measure(portal: Service, steady: Steady, actions: list[Action]) -> list[str]:
    print("| Beside | For | Judge's save | Its longest | Receipt | `/healthz` | Web worker |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    faults = []
    for action in actions:
        name, start = action.__name__.replace("_", " ").capitalize(), time.monotonic()
        waits = await steady.beside(action)
        save, receipt, health = (kind[ceil(0.95 * len(kind)) - 1] for kind in waits)
        megabytes = max(map(take_peak_megabytes, portal.workers(job=False)))
        times = " | ".join(f"{wait:.2f} s" for wait in (save, waits[0][-1], receipt, health))
        print(
            f"| {name} | {time.monotonic() - start:.0f} s | {times} | {megabytes:.0f} MB |",
            flush=True,
        )
        if save > MAX_SECONDS:
            faults.append(f"{name}: the judge's 95th percentile is over {MAX_SECONDS} s.")
        if megabytes > MAX_MEGABYTES:
            faults.append(f"{name}: a web worker took over {MAX_MEGABYTES} MB.")
    [job_megabytes] = map(take_peak_megabytes, portal.workers(job=True))
    print(f"\nWaits are 95th percentiles. The job worker took {job_megabytes:.0f} MB.")
    return faults
