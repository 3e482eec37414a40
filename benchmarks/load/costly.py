"""The costliest things that teams, visitors and organizers may do, each over HTTP."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any

from django.contrib.auth.hashers import make_password
from PIL import Image

from benchmarks.load import crowd
from benchmarks.load.browser import Answer, Browser, Door
from benchmarks.portal.made_up import CRITERIA, description
from events.models import Event, Person, Role, User

ENTRY, LARGE = "/events/busy/entry/", "/api/v1/events/large"
ROUND = f"{LARGE}/rounds/main"
PASSWORD = "a long enough password"
TEXTS = [
    ">" * 90 + " a\n" + "b\n" * 24_900,
    "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "x\n" * 24_000,
    "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "x\n" * 1900,
    '[a]: /u "' + "t" * 25_000 + '"\n\n' + "[a]" * 8300,
    "#\n" * 24_900,
    "&" * 49_900,
]
AT_WORK = {"pending", "reading", "importing"}


def hostile_pictures() -> list[bytes]:
    """Small files of many pixels: two that are refused, and the largest that are taken."""
    return [
        crowd.blank_webp(8000),
        crowd.saved(Image.new("1", (1, 4_000_000)), "PNG"),
        crowd.blank_webp(3500),
        crowd.saved(Image.new("LA", (5000, 5000)), "PNG"),
        crowd.saved(Image.new("CMYK", (5000, 5000)), "JPEG", progressive=True),
    ]


class Public:
    """Teams and visitors. Those of one kind arrive evenly within `seconds`."""

    def __init__(self, door: Door, *, teams: int, people: int, seconds: int) -> None:
        self.door, self.seconds, self.numbers = door, seconds, count()
        _event, self.captains = crowd.open_event("busy", 2 * teams + 6)
        self.unused_teams, self.teams = iter(self.captains.values()), teams
        self.photos, self.hostile = crowd.photos(4), hostile_pictures()
        hashed = make_password(PASSWORD)
        self.people = User.objects.bulk_create(
            User(email=f"person-{n}@accounts.example", password=hashed) for n in range(people)
        )

    async def hostile_text(self) -> None:
        async def write_and_read(browser: Browser, number: int) -> None:
            text = f"{TEXTS[number % len(TEXTS)]}{next(self.numbers)}"  # No cache has it.
            await browser.post(f"{ENTRY}preview/", {"description": text})
            await browser.post(ENTRY, {"action": "save", "editor": "one", "description": text})
            await browser.send("GET", f"/events/large/projects/p{number % len(TEXTS)}/")

        await self._arrive(write_and_read, [self.captains["t0"]] * 10 * self.seconds)

    async def hostile_pictures(self) -> None:
        async def upload_and_look(browser: Browser, number: int) -> None:
            await browser.upload(ENTRY, {"action": "save"}, images=self.hostile)
            await self._look_at_pictures(browser)

        await self._arrive(upload_and_look, [next(self.unused_teams) for _team in range(3)])

    async def phone_photos(self) -> None:
        async def submit_and_look(browser: Browser, number: int) -> None:
            form = {"action": "submit", "title": f"Entry {number}"}
            receipt = await browser.upload(ENTRY, form, images=self.photos)
            require(receipt, 302)
            await self._look_at_pictures(browser)

        await self._arrive(submit_and_look, [next(self.unused_teams) for _ in range(self.teams)])

    async def signing_in(self) -> None:
        async def sign_in(browser: Browser, number: int) -> None:
            form = {"login": self.people[number].email, "password": PASSWORD}
            require(await browser.post("/accounts/login/", form), 302)

        await self._arrive(sign_in, [""] * len(self.people))

    async def _look_at_pictures(self, browser: Browser) -> None:
        draft = await browser.send("GET", "/api/v1/events/busy/my/draft")
        for image in json.loads(draft.body)["images"]:
            await browser.send("GET", f"/events/busy/images/{image}/small.webp")

    async def _arrive(
        self, act: Callable[[Browser, int], Awaitable[None]], sessions: list[str]
    ) -> None:
        async def visit(number: int, session: str) -> None:
            await asyncio.sleep(self.seconds * number / len(sessions))
            await act(browser := Browser(self.door, session), number)
            browser.close()

        await asyncio.gather(*map(visit, count(), sessions))


class Organizer:
    """Takes the large event through everything that touches all of it. It can do so twice."""

    def __init__(self, door: Door, large: Event, *, projects: int, seconds: int) -> None:
        self.user, session = crowd.signed_in("organizer")
        Person.objects.create(event=large, role=Role.ORGANIZER, name="Organizer", user=self.user)
        self.browser, self.seconds = Browser(door, session), seconds
        self.run, self.turn = "", 0
        rows = (f'Entry {n},Team {n},m{n}@example.org,"{description(n)}"' for n in range(projects))
        self.sheet = "\n".join(["Title,Team,Email,Description", *rows]).encode()

    def actions(self) -> list[Callable[[], Awaitable[None]]]:
        return [
            *(self.assigning, self.changing_the_rubric, self.checking, self.ranking),
            *(self.publishing, self.exporting, self.importing),
        ]

    async def assigning(self) -> None:
        self.turn += 1
        await self._call("PATCH", ROUND, {"reviews_per_project": 4 + self.turn, "reason": "More"})
        await self._call("GET", f"{ROUND}/assignments")
        await self._call("POST", f"{ROUND}/assignments")

    async def changing_the_rubric(self) -> None:
        weights = dict.fromkeys(CRITERIA, 1) | {CRITERIA[0]: 1 + self.turn}
        criteria = [{"key": key, "label": key.title(), "weight": w} for key, w in weights.items()]
        rubric = {"criteria": criteria, "reason": "It matters more"}
        await self._call("POST", f"{ROUND}/rubric/preview", rubric)
        await self._call("PUT", f"{ROUND}/rubric", rubric)

    async def checking(self) -> None:
        await self._read(
            f"{ROUND}/dashboard", f"{LARGE}/eligibility", f"{LARGE}/detected-conflicts"
        )
        await self._read("/admin/event/large/", "/admin/event/large/rounds/main/")

    async def ranking(self) -> None:
        self.run = f"{ROUND}/runs/{(await self._call('POST', f'{ROUND}/runs'))['number']}"
        await self._call("GET", self.run)
        await self._read(f"{self.run}/awards", "/admin/event/large/awards/")

    async def publishing(self) -> None:
        await self._call("POST", f"{LARGE}/outcome/close-calls")
        await self._call("POST", f"{self.run}/publish")
        await self._read("/events/large/results/", f"{LARGE}/results.csv")
        await self._call("POST", f"{ROUND}/reopen", {"reason": "Once more", "scoring": True})

    async def exporting(self) -> None:
        await self._read(
            *(f"{LARGE}/{name}" for name in ["entries.csv", "scores.csv", "audit.csv"])
        )
        await self._read(f"{ROUND}/dogfood.json", f"{LARGE}/export.zip", f"{LARGE}/export.xlsx")

    async def importing(self) -> None:
        """As many projects again, into a new event."""
        slug = f"copy-{self.turn}"
        clone = {"slug": slug, "name": slug, "submissions_close": "2099-01-01T00:00:00Z"}
        await self._call("POST", f"{LARGE}/clone", clone)
        imports = f"/api/v1/events/{slug}/imports"
        upload = require(await self.browser.upload(imports, {}, file=[self.sheet]), 201)
        path = f"{imports}/{json.loads(upload.body)['id']}"
        await self._call("GET", path)
        await self._call("POST", f"{path}/confirmation", {})
        if (outcome := await self._call("GET", path))["state"] != "imported":
            raise RuntimeError(f"The import ended as {outcome}")

    async def slow_downloads(self) -> None:
        path = f"{LARGE}/export.zip"
        await asyncio.gather(*(self.browser.download_slowly(path, self.seconds) for _ in range(3)))

    async def _read(self, *paths: str) -> None:
        for path in paths:
            while require(await self.browser.send("GET", path), 200, 202).status == 202:
                await asyncio.sleep(0.5)

    async def _call(self, method: str, path: str, data: object = None) -> Any:
        """Return the answer. A GET is repeated until the job behind it has ended."""
        while True:
            answer = require(await self.browser.call(method, path, data), 200, 201, 202, 204)
            result = json.loads(answer.body or "{}")
            if method != "GET" or (answer.status != 202 and result.get("state") not in AT_WORK):
                return result
            await asyncio.sleep(0.5)


def require(answer: Answer, *statuses: int) -> Answer:
    if answer.status not in statuses:
        raise RuntimeError(f"Got {answer.status} instead of {statuses}: {answer.body[:500]!r}")
    return answer
