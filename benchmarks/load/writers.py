"""Teams, judges and an organizer who keep writing, and send again whatever got no answer."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from threading import Event, Thread
from typing import Any

from django_tasks_db.models import DBTaskResult

from benchmarks.load import crowd, ledger
from benchmarks.load.browser import NO_ANSWER, Answer, Browser, Door
from benchmarks.load.processes import wait_until
from benchmarks.portal.made_up import CRITERIA
from events.models import Person, Role
from judging.models import Review

TEAMS, JUDGES = 6, 4
ACKNOWLEDGED = {201, 302}
TRY_AGAIN = {NO_ANSWER, 503}
PAUSE = 0.2


class Writers:
    def __init__(self, door: Door) -> None:
        self.door, self.enough = door, Event()
        self.entries, self.reviews, self.invited = list[str](), list[str](), list[str]()
        self.open, self.captains = crowd.open_event("open", TEAMS)
        self.judged = crowd.judged_event("judged", 40)
        reviews = Review.objects.select_related("judge", "project").order_by("pk")[:JUDGES]
        sessions = crowd.take_places(self.judged, [review.judge for review in reviews])
        self.judges = dict(zip(sessions, [r.project.external_id for r in reviews], strict=True))
        organizer = Person.objects.create(event=self.open, role=Role.ORGANIZER, name="Organizer")
        [self.organizer] = crowd.take_places(self.open, [organizer])
        self.pictures = [crowd.screenshot(seed, 480, 270) for seed in range(20)]

    def progress(self) -> tuple[int, int, int]:
        return len(self.entries), len(self.reviews), len(self.invited)

    def wait_for_progress(self, what: str) -> None:
        """Until every kind of write has succeeded again."""
        before = self.progress()

        def all_moved() -> bool:
            if wrong := self.door.tally.besides(*ACKNOWLEDGED, *TRY_AGAIN):
                raise RuntimeError(wrong)
            return all(now > then for now, then in zip(self.progress(), before, strict=True))

        wait_until(all_moved, what)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        async def everybody() -> None:
            await asyncio.gather(
                *(self._enter(team, session) for team, session in self.captains.items()),
                *(self._review(project, session) for session, project in self.judges.items()),
                self._invite(),
            )

        thread = Thread(target=asyncio.run, args=[everybody()], daemon=True)
        thread.start()
        yield
        self.enough.set()
        thread.join(180)

    def faults(self, mail: Iterable[Any]) -> list[str]:
        unmailed = set(self.invited) - {message.recipient for message in mail}
        invited = [person.email for person in self.open.people.filter(role=Role.JUDGE)]
        return [
            *self.door.tally.besides(*ACKNOWLEDGED, *TRY_AGAIN),
            *ledger.entry_faults(self.open, self.entries),
            *ledger.review_faults(self.reviews),
            *ledger.not_exactly_once("invitations", self.invited, invited),
            *(f"No mail reached {address}." for address in unmailed),
            *(f"A job failed: {job.traceback}" for job in DBTaskResult.objects.failed()),
            *ledger.chain_faults(),
        ]

    def __str__(self) -> str:
        return "{:,} entries with pictures, {:,} reviews and {:,} invitations".format(
            *self.progress()
        )

    async def _enter(self, team: str, session: str) -> None:
        browser = Browser(self.door, session)

        def send(number: int, title: str) -> Awaitable[Answer]:
            form = {"action": "submit", "editor": team, "title": title}
            picture = self.pictures[number % len(self.pictures)]
            return browser.upload("/events/open/entry/", form, thumbnail=[picture])

        await self._keep_writing(f"{team}-{{}}", send, self.entries)

    async def _review(self, project: str, session: str) -> None:
        browser = Browser(self.door, session)

        def send(number: int, comment: str) -> Awaitable[Answer]:
            marks = {f"marks.{key}": number % 5 + 1 for key in CRITERIA}
            form = {"project_version": 1, "comment": comment, **marks}
            return browser.post(f"/events/judged/judge/main/{project}/", form)

        await self._keep_writing(f"{session[:8]}-{{}}", send, self.reviews)

    async def _invite(self) -> None:
        browser = Browser(self.door, self.organizer)

        def send(number: int, address: str) -> Awaitable[Answer]:
            judge, key = {"role": Role.JUDGE, "email": address}, f"Idempotency-Key: {number}\r\n"
            return browser.call("POST", "/api/v1/events/open/people", judge, key)

        await self._keep_writing("judge-{}@example.org", send, self.invited)

    async def _keep_writing(
        self, pattern: str, send: Callable[[int, str], Awaitable[Answer]], acknowledged: list[str]
    ) -> None:
        for number in count():
            attempt = partial(send, number, mark := pattern.format(number))
            while (answer := await attempt()).status in TRY_AGAIN:
                await asyncio.sleep(PAUSE)
            if answer.status in ACKNOWLEDGED:
                acknowledged.append(mark)
            if self.enough.is_set():
                return
            await asyncio.sleep(PAUSE)
