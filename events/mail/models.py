from datetime import timedelta

from django.db import models
from django.utils import timezone

LONG_WAIT = timedelta(minutes=10)


class Priority(models.IntegerChoices):
    BULK = 0  # Only these are paced.
    DEADLINE = 1
    AWAITED = 2  # Somebody has just asked for it, as for a sign-in code.


class OutgoingMail(models.Model):
    """A message until it is sent."""

    recipient = models.TextField()
    content = models.BinaryField()
    priority = models.SmallIntegerField(choices=Priority, default=Priority.BULK)
    due_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        ordering = ["-priority", "id"]
        indexes = [models.Index(fields=["-priority", "id"], name="mail_in_order")]

    def __str__(self) -> str:
        return self.recipient
