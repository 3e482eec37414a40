import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.core.management.base import BaseCommand

from evenhand.ops import jobs
from events.mail.dispatcher import MailDispatcher
from events.models import KeptAnswer
from events.webhooks.dispatcher import WebhookDispatcher, delete_old_deliveries
from submissions.services.reminders import warn_about_unsubmitted_drafts

SHUTDOWN_SECONDS = 5
# Not the nicest that there is, since the thread sometimes holds a lock that others wait for.
PICTURES_NICENESS = 10


class Command(BaseCommand):
    help = "Run background jobs until stopped, or until the parent ends. `serve` starts this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        parent, stopping = os.getppid(), Event()
        workers = [jobs.QueueWorker(queue) for queue in settings.TASKS["default"]["QUEUES"]]
        threads = [
            Thread(
                target=partial(jobs.run_periodically, work, every=every, until=stopping),
                daemon=True,
            )
            for work, every in _periodic_work(workers).items()
        ]
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for thread in threads:
            thread.start()
        try:
            while os.getppid() == parent:
                time.sleep(1)
        except KeyboardInterrupt:
            pass
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A supervisor may send one, as `serve` does.
        stopping.set()
        for worker in workers:
            worker.running = False
        # A job that takes longer is cut short, and the next worker starts it again.
        deadline = time.monotonic() + SHUTDOWN_SECONDS
        for thread in threads:
            thread.join(deadline - time.monotonic())
        cache.delete(jobs.HEARTBEAT)


def _periodic_work(workers: list[jobs.QueueWorker]) -> dict[Callable[[], object], float]:
    """Return the work for each thread, with the seconds between its turns."""

    def maintain_leases() -> None:
        jobs.renew_leases(workers)
        jobs.requeue_abandoned_jobs()

    return {
        **{partial(_run_jobs, worker): 1 for worker in workers},
        MailDispatcher().work: 0.5,
        WebhookDispatcher().work: 0.5,
        maintain_leases: 10,
        _housekeeping: 60,
    }


def _run_jobs(worker: jobs.QueueWorker) -> None:
    # At a deadline, receipts come before resizing. Only Linux gives each thread its own priority.
    if worker.queue_names == ["pictures"] and sys.platform == "linux":
        os.nice(max(PICTURES_NICENESS - os.nice(0), 0))
    worker.run_ready_jobs()


def _housekeeping() -> None:
    if settings.MAIL_CONFIGURED:
        warn_about_unsubmitted_drafts()
    jobs.delete_old_jobs()
    jobs.refresh_statistics()
    KeptAnswer.delete_old()
    delete_old_deliveries()
    call_command("clearsessions")
