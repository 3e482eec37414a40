"""Under writes: kill processes, fill the disk and take the mail server away."""

import errno
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import cycle, islice
from typing import Any

from django.db import connections

from benchmarks.load.browser import NO_ANSWER, Door
from benchmarks.load.installation import Installation
from benchmarks.load.processes import kill, wait_until
from benchmarks.load.writers import Writers
from events.mail.models import OutgoingMail
from tests.accounts.smtp import smtp_server


class Drill:
    def __init__(self, site: Installation) -> None:
        self.site, self.chance = site, random.Random(0)
        self.writers = Writers(Door(site.port))
        self.statuses = self.writers.door.tally.statuses
        self.mail_server = site.stack.enter_context(ExitStack())
        self.mailboxes = [self.mail_server.enter_context(smtp_server(site.mail_port)).received]
        self.portal = site.serve()

    def kill_a_web_worker(self) -> None:
        kill(self.chance.choice(self.portal.workers(job=False)))

    def kill_the_job_worker(self) -> None:
        wait_until(lambda: self.portal.workers(job=True), "a new job worker")
        self._wait_for_mail()  # So that it is at work, and not still starting.
        kill(*self.portal.workers(job=True))

    def kill_the_database(self) -> None:
        """SQLite lives in the portal's processes, so there it is all of those."""
        database = self.site.postgresql or self.portal
        database.kill()
        time.sleep(1)
        database.keep_running()

    def fill_the_disk(self) -> None:
        if not self.site.disk.is_mount():
            raise RuntimeError("Only a disk that the drill mounted may be filled.")
        filler, refused = self.site.disk / "filler", self.statuses[503]
        with filler.open("wb", buffering=0) as file:

            def writes_are_refused() -> bool:
                try:  # Again each time, because the portal gives some space back.
                    while True:
                        file.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                return self.statuses[503] > refused + 100

            wait_until(writes_are_refused, "the full disk to be noticed")
        filler.unlink()
        if self.site.postgresql:  # It stops itself when its log cannot grow.
            self.site.postgresql.keep_running()

    def take_the_mail_server_away(self) -> None:
        def delays() -> int:
            return sum("is delayed" in line for line in self.site.log_lines())

        self.mail_server.close()
        before = delays()
        wait_until(lambda: delays() >= before + 3, "mail to be delayed")
        server = self.mail_server.enter_context(smtp_server(self.site.mail_port))
        self.mailboxes.append(server.received)

    def survive(self, fault: Callable[[], None]) -> float:
        """Returns the seconds from its end until every kind of write has succeeded again."""
        time.sleep(self.chance.random())
        fault()
        start = time.monotonic()
        self.writers.wait_for_progress(f"service to resume after {fault.__name__}")
        return time.monotonic() - start

    def mail(self) -> list[Any]:
        return [message for box in self.mailboxes for message in list(box.queue)]

    def _wait_for_mail(self) -> None:
        before = len(self.mail())
        wait_until(lambda: len(self.mail()) > before, "mail to go out")


def run(site: Installation, *, kills: int) -> list[str]:
    drill = Drill(site)
    killings = cycle([drill.kill_a_web_worker, drill.kill_the_job_worker, drill.kill_the_database])
    plan = [drill.take_the_mail_server_away, drill.fill_the_disk, *islice(killings, kills)]
    recoveries: dict[str, list[float]] = {fault.__name__: [] for fault in plan}
    with drill.writers.at_work():
        for fault in plan:
            recoveries[fault.__name__].append(drill.survive(fault))
    connections.close_all()
    wait_until(lambda: not OutgoingMail.objects.exists(), "the last mail")

    print("| Fault | Times | Longest until writes resumed |\n|---|---:|---:|")
    for name, seconds in recoveries.items():
        print(f"| {name.replace('_', ' ').capitalize()} | {len(seconds)} | {max(seconds):.1f} s |")
    mail, statuses = drill.mail(), drill.statuses
    print(f"\nAcknowledged: {drill.writers}.")
    print(f"Sent again: {statuses[503]:,} after a 503, {statuses[NO_ANSWER]:,} after no answer.")
    print(f"Mails that arrived twice: {len(mail) - len({m.recipient for m in mail})}.")
    return drill.writers.faults(mail)
