"""The deadline: every team presses Submit in the last minute, with a picture, from one address."""

import asyncio
import random
import time
from datetime import timedelta

from django.utils import timezone

from benchmarks.load import crowd, ledger
from benchmarks.load.browser import Browser, Door
from benchmarks.load.installation import Installation
from benchmarks.portal.made_up import description

ENTRY = "/events/rush/entry/"
# Between the last team's click and the real deadline.
MARGIN_SECONDS = 2


def run(site: Installation, *, teams: int, seconds: int) -> list[str]:
    event, sessions = crowd.open_event("rush", teams)
    pictures = [crowd.screenshot(seed) for seed in range(8)]
    crowd.settle()
    site.serve()
    door, chance, acknowledged = Door(site.port), random.Random(0), list[str]()

    async def submit(number: int, team: str) -> None:
        """As the page does it: check the session, send the form, show the receipt."""
        browser = Browser(door, sessions[team])
        form = {"action": "submit", "title": team, "description": description(number)}
        await asyncio.sleep(chance.uniform(0, seconds - MARGIN_SECONDS))
        await browser.send("HEAD", ENTRY)
        answer = await browser.upload(ENTRY, form, thumbnail=pictures[number % len(pictures)])
        if answer.status == 302:
            acknowledged.append(team)
            await browser.send("GET", answer.location)
        browser.close()

    async def everybody() -> None:
        await asyncio.gather(*map(submit, range(teams), sessions))

    event.submissions_close = timezone.now() + timedelta(seconds=seconds)
    event.save()
    start = time.monotonic()
    asyncio.run(everybody())
    size = sum(map(len, pictures)) / len(pictures) / 1000
    print(f"{teams:,} teams in {seconds} s, each with a 1920 × 1080 PNG of {size:.0f} kB.")
    print(
        f"{len(acknowledged):,} got their receipt, the last after {time.monotonic() - start:.0f} s."
    )
    print(door.tally.waits())
    faults = door.tally.besides(200, 302) + ledger.entry_faults(event, acknowledged)
    return faults + ledger.chain_faults()
