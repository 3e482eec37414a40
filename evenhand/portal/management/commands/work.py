import os
import time
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import close_old_connections
from django.utils.crypto import get_random_string
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from evenhand.portal.jobs import requeue_abandoned_jobs
from submissions.services.reminders import warn_about_unsubmitted_drafts

SECONDS_BETWEEN_CHORES = 60


class Command(BaseCommand):
    help = "Run background jobs until stopped, or until the parent ends. `serve` starts this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        parent = os.getppid()
        worker = Worker(
            queue_names=["*"],
            excluded_queue_names=[],
            backend_name="default",
            worker_id=get_random_string(16),
            batch=True,
            interval=0,
            startup_delay=False,
            max_tasks=None,
        )
        worker.configure_signals()
        chores_due = 0.0
        while worker.running and os.getppid() == parent:
            close_old_connections()
            if time.monotonic() >= chores_due:
                chores_due = time.monotonic() + SECONDS_BETWEEN_CHORES
                requeue_abandoned_jobs()
                if settings.MAIL_CONFIGURED:
                    warn_about_unsubmitted_drafts()
            # Looking first spares SQLite a write lock every second.
            if DBTaskResult.objects.ready().exists():
                worker.run()
            else:
                time.sleep(1)
