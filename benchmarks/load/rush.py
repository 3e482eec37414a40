"""The deadline: every team presses Submit in the last minute, with pictures, from one address."""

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


def run(site: Installation, *, teams: int, seconds: int, photos: int) -> list[str]:
    event, sessions = crowd.open_event("rush", teams)
    pictures = crowd.photos(photos) if photos else [crowd.screenshot(0)]
    crowd.settle()
    site.serve()
    door, chance, acknowledged = Door(site.port), random.Random(0), list[str]()

    async def submit(number: int, team: str) -> None:
        """As the page does it: send the form, and show the receipt."""
        browser = Browser(door, sessions[team])
        form = {"action": "submit", "title": team, "description": description(number)}
        await asyncio.sleep(chance.uniform(0, seconds - MARGIN_SECONDS))
        answer = await browser.upload(ENTRY, form, thumbnail=pictures[:1], images=pictures[1:])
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
    what = f"{photos} photos" if photos else "a screenshot"
    print(f"{teams:,} teams in {seconds} s, each with {what} of {len(pictures[0]) / 1000:,.0f} kB.")
    print(
        f"{len(acknowledged):,} got their receipt, the last after {time.monotonic() - start:.0f} s."
    )
    print(door.tally.waits())
    faults = door.tally.besides(200, 302) + ledger.entry_faults(event, acknowledged)
    print(f"The last picture was resized after {time.monotonic() - start:.0f} s.")
    return faults + ledger.chain_faults()
