"""Keeps django-tasks-db's queue moving. Jobs must be safe to run twice."""

from datetime import timedelta

from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

LEASE = timedelta(minutes=5)


def requeue_abandoned_jobs() -> int:
    """A killed worker leaves its job marked as running, for ever."""
    abandoned = DBTaskResult.objects.running().filter(started_at__lt=timezone.now() - LEASE)
    return abandoned.update(status=TaskResultStatus.READY) if abandoned.exists() else 0
