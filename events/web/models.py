from datetime import timedelta

from django.db import models
from django.utils import timezone

RETENTION = timedelta(hours=24)


class KeptAnswer(models.Model):
    """The answer to a write that carried an Idempotency-Key, for when it is sent again."""

    digest = models.CharField(max_length=64, primary_key=True)  # Of the caller and their key.
    # Answers hold tokens and links. This opens only with the key and the caller's credentials.
    sealed = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def delete_old(cls) -> None:
        old = cls.objects.filter(created_at__lt=timezone.now() - RETENTION)
        if old.exists():  # Looking first spares SQLite a write lock.
            old.delete()
