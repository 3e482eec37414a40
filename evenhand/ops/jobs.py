"""Workers and upkeep for django-tasks-db's queues. Jobs must be safe to run twice."""

import logging
from collections.abc import Callable
from datetime import timedelta
from threading import Event
from time import monotonic
from typing import Any

from django.core.cache import cache
from django.db import close_old_connections, connection
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac
from django_tasks import TaskResultStatus
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from evenhand.core.outages import find_outage
from evenhand.ops.memory import LONG_WORK_SECONDS, release_memory

LEASE = timedelta(seconds=30)
RETENTION = timedelta(days=7)
# A job that itself ends the worker, by running out of memory, must not do so for ever.
MAX_STARTS = 10
HEARTBEAT = "job-worker"

logger = logging.getLogger(__name__)


class QueueWorker(Worker):
    """A worker for the jobs of one queue, so that a long one holds up no other queue."""

    job: DBTaskResult[..., Any] | None = None

    def __init__(self, queue: str) -> None:
        super().__init__(
            queue_names=[queue],
            excluded_queue_names=[],
            backend_name="default",
            worker_id=get_random_string(16),
            batch=True,
            interval=0,
            startup_delay=False,
            max_tasks=None,
        )

    def run_ready_jobs(self) -> None:
        # Looking first spares SQLite a write lock every second.
        if DBTaskResult.objects.ready().filter(queue_name__in=self.queue_names).exists():
            start = monotonic()
            self.run()
            if monotonic() - start > LONG_WORK_SECONDS:
                release_memory()

    def run_task(self, db_task_result: DBTaskResult[..., Any]) -> None:
        self.job = job = db_task_result
        try:
            job.set_successful(job.task.call(*job.args_kwargs["args"], **job.args_kwargs["kwargs"]))
        except Exception as error:
            if find_outage(error):
                raise  # Its lease runs out, and it is queued again.
            logger.exception("The job %s failed", job.task_path)
            job.set_failed(error)
        finally:
            self.job = None


def run_periodically(work: Callable[[], object], *, every: float, until: Event) -> None:
    while not until.is_set():
        try:
            close_old_connections()
            work()
        except Exception:
            logger.exception("Background work is held up")
        until.wait(every)


def renew_leases(workers: list[QueueWorker]) -> None:
    now, jobs = timezone.now(), [job.pk for worker in workers if (job := worker.job)]
    DBTaskResult.objects.running().filter(pk__in=jobs).update(started_at=now)
    cache.set(_keyed_heartbeat(), now, 2 * LEASE.total_seconds())  # It must outlast the other.
    cache.set(HEARTBEAT, now, LEASE.total_seconds())


def worker_is_running() -> bool:
    return cache.has_key(HEARTBEAT)


def worker_has_another_key() -> bool:
    return worker_is_running() and not cache.has_key(_keyed_heartbeat())


def _keyed_heartbeat() -> str:
    """Return a cache key that depends on the secret key. Reading an expired value would write."""
    return f"{HEARTBEAT}:{salted_hmac(HEARTBEAT, '', algorithm='sha256').hexdigest()}"


def requeue_abandoned_jobs() -> int:
    """Queue again the jobs that a killed worker left marked as running, and count them."""
    abandoned = DBTaskResult.objects.running().filter(started_at__lt=timezone.now() - LEASE)
    requeued = 0
    for job in abandoned:
        if len(job.worker_ids) >= MAX_STARTS:
            job.set_failed(RuntimeError(f"It was cut short {MAX_STARTS} times."))
        else:
            requeued += abandoned.filter(pk=job.pk).update(status=TaskResultStatus.READY)
    return requeued


def delete_old_jobs() -> None:
    DBTaskResult.objects.finished().filter(finished_at__lt=timezone.now() - RETENTION).delete()


def refresh_statistics() -> None:
    """Update SQLite's statistics, without which it sorts a whole table to show one page."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA analysis_limit=10000")
            cursor.execute("ANALYZE")
