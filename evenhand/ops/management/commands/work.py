import os
import signal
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
from events.web.api.idempotency import delete_old_responses
from events.webhooks.dispatcher import WebhookDispatcher, delete_old_deliveries
from submissions.services.reminders import warn_about_unsubmitted_drafts

PARTING_SECONDS = 5


class Command(BaseCommand):
    help = "Run background jobs until stopped, or until the parent ends. `serve` starts this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        parent, stopping = os.getppid(), Event()
        lanes = [jobs.QueueWorker(queue) for queue in settings.TASKS["default"]["QUEUES"]]
        threads = [
            Thread(target=partial(jobs.keep_doing, chore, every=every, until=stopping), daemon=True)
            for chore, every in _chores(lanes).items()
        ]
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for thread in threads:
            thread.start()
        try:
            while os.getppid() == parent:
                time.sleep(1)
        except KeyboardInterrupt:
            pass
        stopping.set()
        for lane in lanes:
            lane.running = False
        # A job that takes longer is cut short, and the next worker starts it again.
        deadline = time.monotonic() + PARTING_SECONDS
        for thread in threads:
            thread.join(deadline - time.monotonic())
        cache.delete(jobs.HEARTBEAT)


def _chores(lanes: list[jobs.QueueWorker]) -> dict[Callable[[], object], float]:
    """Each runs in a thread of its own, with this many seconds between its turns."""

    def keep_leases() -> None:
        jobs.renew_leases(lanes)
        jobs.requeue_abandoned_jobs()

    return {
        **{lane.run_ready_jobs: 1 for lane in lanes},
        WebhookDispatcher().work: 0.5,
        keep_leases: 10,
        _housekeeping: 60,
    }


def _housekeeping() -> None:
    if settings.MAIL_CONFIGURED:
        warn_about_unsubmitted_drafts()
    jobs.forget_old_jobs()
    jobs.refresh_statistics()
    delete_old_responses()
    delete_old_deliveries()
    call_command("clearsessions")
